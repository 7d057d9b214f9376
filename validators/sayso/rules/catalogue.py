"""The catalogue of rules: how a rule is registered, how it is looked up, and which level it has."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from sayso.base import config
from sayso.base.errors import UsageError
from sayso.base.findings import Finding, Severity
from sayso.base.wording import closest

_FOR_DOCUMENTS = "sayso.documents.checking.rules"
_FOR_SITES = "sayso.publish.preflight.rules"

# The modules that hold each family of rules. They lie above this package, so they are imported on first use.
RULE_MODULES = {
    "link": [f"{_FOR_DOCUMENTS}.link"],
    "file": [f"{_FOR_DOCUMENTS}.file"],
    "front-matter": [f"{_FOR_DOCUMENTS}.front_matter"],
    "structure": [f"{_FOR_DOCUMENTS}.structure"],
    "skill": [f"{_FOR_DOCUMENTS}.skill"],
    "agent": [f"{_FOR_DOCUMENTS}.agent"],
    "stale": [f"{_FOR_DOCUMENTS}.stale"],
    "role": [f"{_FOR_DOCUMENTS}.role"],
    "owner": [f"{_FOR_DOCUMENTS}.owner"],
    "topic": [f"{_FOR_DOCUMENTS}.topic"],
    "supersession": [f"{_FOR_DOCUMENTS}.supersession"],
    "consistency": [f"{_FOR_DOCUMENTS}.consistency"],
    "plan": [f"{_FOR_DOCUMENTS}.plans"],
    "report": [f"{_FOR_DOCUMENTS}.reports"],
    "spec": [f"{_FOR_DOCUMENTS}.specs"],
    "pin": [f"{_FOR_DOCUMENTS}.specs"],
    "suppression": [f"{_FOR_DOCUMENTS}.suppression"],
    "site": [f"{_FOR_SITES}.site", f"{_FOR_SITES}.indexing", f"{_FOR_SITES}.crawling"],
    "leak": [f"{_FOR_SITES}.leak"],
    "gate": ["sayso.gate.rules"],
}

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
        return _COMMAND_BY_FAMILY.get(_family_of(self.name), "check")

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
        import inspect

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
    return rules_of(RULE_MODULES)


def families_of(command: str) -> list[str]:
    """Return the families of rules that a command runs."""
    return [family for family in RULE_MODULES if _COMMAND_BY_FAMILY.get(family, "check") == command]


def rules_of(families: Collection[str]) -> dict[str, Rule]:
    """Return the rules of these families by name, in alphabetical order. No other family's module is imported."""
    for family in families:
        for module in RULE_MODULES.get(family, ()):
            import_module(module)
    return {name: _REGISTERED[name] for name in sorted(_REGISTERED) if _family_of(name) in families}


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


def rule_levels(settings: config.Config, families: Collection[str] = RULE_MODULES) -> dict[str, str]:
    """Return the level of each rule of these families: "error", "warning" or "off".

    A setting for one rule beats one for its family.
    """
    level_by_rule: dict[str, str] = {name: rule.severity for name, rule in rules_of(families).items()}
    families_first = sorted(settings.rules, key=lambda selector: not selector.endswith("*"))
    for selector in families_first:
        names = selected_rules(selector)
        if not names:
            raise config.config_error(f"`[rules]` names an unknown rule, `{selector}`", suggest_rule(selector))
        for name in names & level_by_rule.keys():
            level_by_rule[name] = settings.rules[selector]
    return level_by_rule


def selected_rules(selector: str) -> set[str]:
    """Return the names of the rules that a selector covers."""
    candidates = rules_of([_family_of(selector)]) if selector else all_rules()
    return {name for name in candidates if selector_matches(selector, name)}


def _family_of(name: str) -> str:
    family, _, _ = name.partition("/")
    return family
