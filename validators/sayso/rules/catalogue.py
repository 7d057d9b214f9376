"""The catalogue of rules: how a rule is registered, how it is looked up, and which level it has."""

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
    "sayso.documents.checking.rules.stale",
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
    "sayso.publish.preflight.rules.crawling",
    "sayso.publish.preflight.rules.leak",
    "sayso.gate.rules",
)

# The families that `sayso check` does not run, each with the command that does.
_COMMAND_BY_FAMILY = {"consistency": "consistency", "site": "preflight", "leak": "preflight", "gate": "gate"}

# A rule's function takes the context of the command that runs it. For `sayso check`, that is a `CheckContext`.
RuleFunction = Callable[[Any], Iterable[Finding]]

# The files of an example, as their content by path. The content "-> target" makes a symlink, and "" removes the file.
# The path "$" holds a command to run.
ExampleFiles = Mapping[str, str]

_REGISTERED: dict[str, "Rule"] = {}


class Rule(NamedTuple):
    """One kind of fault, with the function that finds it and an example. The tests run the example and its repair."""

    name: str
    severity: Severity
    find: RuleFunction
    example: ExampleFiles  # a project with this fault
    repair: ExampleFiles  # the changes that mend it

    @property
    def command(self) -> str:
        """The name of the command that runs this rule."""
        family, _, _ = self.name.partition("/")
        return _COMMAND_BY_FAMILY.get(family, "check")

    @property
    def summary(self) -> str:
        """The first paragraph of the rule's docstring."""
        summary, _, _ = self._docstring.partition("\n\n")
        return summary

    @property
    def explanation(self) -> str:
        """The rest of the rule's docstring, which may be empty."""
        _, _, explanation = self._docstring.partition("\n\n")
        return explanation

    @property
    def _docstring(self) -> str:
        return inspect.getdoc(self.find) or ""


def rule(
    name: str, severity: Severity = Severity.ERROR, *, example: ExampleFiles, repair: ExampleFiles
) -> Callable[[RuleFunction], RuleFunction]:
    """Register a function that yields findings. Its docstring is what `sayso explain` shows."""

    def register(find: RuleFunction) -> RuleFunction:
        _REGISTERED[name] = Rule(name=name, severity=severity, find=find, example=example, repair=repair)
        return find

    return register


@cache
def all_rules() -> dict[str, Rule]:
    """Return every rule by its name, in alphabetical order."""
    for module in RULE_MODULES:
        import_module(module)
    return dict(sorted(_REGISTERED.items()))


def rule_named(name: str) -> Rule:
    """Return the rule with this name, or raise `UsageError` if there is none."""
    if name not in all_rules():
        raise UsageError("unknown-rule", f"There is no rule `{name}`.", suggest_rule(name))
    return all_rules()[name]


def suggest_rule(unknown_name: str) -> str:
    """Return the advice for someone who has named a rule that does not exist."""
    meant = closest(unknown_name, all_rules())
    if not meant:
        # The family may have been left out.
        meant = next((name for name in all_rules() if name.endswith(f"/{unknown_name}")), None)
    if meant:
        return f"Did you mean `{meant}`?"
    return "`sayso explain` lists the rules."


def selector_matches(selector: str, rule_name: str) -> bool:
    """Return whether a selector covers a rule. A selector is a rule's name, `family/*`, or empty for every rule."""
    if selector in ("", rule_name):
        return True
    return selector.endswith("/*") and rule_name.startswith(selector.removesuffix("*"))


def rule_levels(settings: config.Config) -> dict[str, str]:
    """Return the level of every rule: "error", "warning" or "off". A setting for one rule beats one for its family."""
    level_by_rule: dict[str, str] = {name: rule.severity for name, rule in all_rules().items()}
    families_first = sorted(settings.rules, key=lambda selector: not selector.endswith("*"))
    for selector in families_first:
        names = [name for name in all_rules() if selector_matches(selector, name)]
        if not names:
            raise config.config_error(f"`[rules]` names an unknown rule, `{selector}`", suggest_rule(selector))
        for name in names:
            level_by_rule[name] = settings.rules[selector]
    return level_by_rule
