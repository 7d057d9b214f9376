"""What a rule is, and the list of them all."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from sayso.base import config
from sayso.base.errors import UsageError
from sayso.base.findings import Finding, Severity
from sayso.base.wording import closest

# The modules that hold rules. They lie above this package, so they are named here and imported on first use.
RULE_MODULES = (
    "sayso.documents.checking.rules.link",
    "sayso.documents.checking.rules.file",
    "sayso.documents.checking.rules.front_matter",
    "sayso.documents.checking.rules.structure",
    "sayso.documents.checking.rules.skill",
    "sayso.documents.checking.rules.agent",
    "sayso.documents.checking.rules.role",
    "sayso.documents.checking.rules.owner",
    "sayso.documents.checking.rules.topic",
    "sayso.documents.checking.rules.supersession",
    "sayso.documents.checking.rules.consistency",
    "sayso.documents.checking.rules.plans",
    "sayso.documents.checking.rules.reports",
    "sayso.documents.checking.rules.specs",
    "sayso.documents.checking.rules.suppression",
    "sayso.publish.preflight.rules.site",
    "sayso.publish.preflight.rules.indexing",
    "sayso.publish.preflight.rules.leak",
    "sayso.gate.rules",
)

_COMMANDS = {"consistency": "consistency", "site": "preflight", "leak": "preflight", "gate": "gate"}

Finder = Callable[[Any], Iterable[Finding]]  # it takes its command's `Survey`, `Inspection` or `Case`
# Content by path. "-> target" makes a symlink, "" removes the file, and the path "$" holds a command to run.
Files = Mapping[str, str]

_REGISTERED: dict[str, "Rule"] = {}


class Rule(NamedTuple):
    name: str
    severity: Severity
    find: Finder
    example: Files  # a project with this fault
    repair: Files  # the changes that mend it; the tests run both

    @property
    def command(self) -> str:
        """The command that runs it."""
        return _COMMANDS.get(self.name.partition("/")[0], "check")

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.find) or "").partition("\n\n")[0]

    @property
    def explanation(self) -> str:
        return (inspect.getdoc(self.find) or "").partition("\n\n")[2]


def rule(
    name: str, severity: Severity = Severity.ERROR, *, example: Files, repair: Files
) -> Callable[[Finder], Finder]:
    """Register a function that yields findings. Its docstring is the rule's summary and explanation."""

    def register(find: Finder) -> Finder:
        _REGISTERED[name] = Rule(name, severity, find, example, repair)
        return find

    return register


@cache
def rules() -> dict[str, Rule]:
    for module in RULE_MODULES:
        import_module(module)
    return dict(sorted(_REGISTERED.items()))


def named(name: str) -> Rule:
    if name not in rules():
        raise UsageError("unknown-rule", f"There is no rule `{name}`.", suggest(name))
    return rules()[name]


def suggest(name: str) -> str:
    meant = closest(name, rules()) or next((known for known in rules() if name and known.endswith(f"/{name}")), None)
    return f"Did you mean `{meant}`?" if meant else "`sayso explain` lists the rules."


def selects(selector: str, name: str) -> bool:
    """A selector is a rule's name, `family/*`, or empty for every rule."""
    return selector in ("", name) or (selector.endswith("/*") and name.startswith(selector[:-1]))


def levels(settings: config.Config) -> dict[str, str]:
    """The level of every rule. A setting for one rule beats one for its family."""
    chosen: dict[str, str] = {name: rule.severity for name, rule in rules().items()}
    for selector in sorted(settings.rules, key=lambda selector: not selector.endswith("*")):
        names = [name for name in rules() if selects(selector, name)]
        if not names:
            raise config.invalid(f"`[rules]` names an unknown rule, `{selector}`", suggest(selector))
        chosen |= dict.fromkeys(names, settings.rules[selector])
    return chosen
