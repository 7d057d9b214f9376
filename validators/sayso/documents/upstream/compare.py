"""Comparing the rules that this project consumes from source projects with the versions that were reviewed.

A consumed rule is named `source:topic`. Its text is the body of that topic's canonical document in the source project.
"""

import difflib
from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.documents.knowledge.base import KnowledgeBase, Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.upstream import lock
from sayso.documents.upstream.lock import ConsumerAndRule, RuleText
from sayso.documents.upstream.sources import open_source_project
from sayso.project.project import Project

_DIFF_CONTEXT_LINES = 2


class ReviewState(Enum):
    """What has become of a consumed rule since its consumer was reviewed against it."""

    AS_REVIEWED = auto()
    UNREVIEWED = auto()
    CHANGED = auto()
    SUPERSEDED = auto()
    GONE = auto()


class Dependency(NamedTuple):
    """One document's reliance on one rule of a source project."""

    consumer: str
    rule: str
    state: ReviewState
    reviewed: RuleText | None
    current: RuleText | None  # None unless the topic has exactly one canonical source
    owner: Owner | None  # of the rule
    successors: str = ""  # the documents that replaced a rule whose topic is gone

    @property
    def diff(self) -> str:
        """The unified diff from the reviewed text to the current one. It is empty if either is missing."""
        if self.reviewed is None or self.current is None:
            return ""
        lines = difflib.unified_diff(
            self.reviewed.lines,
            self.current.lines,
            fromfile=f"{self.reviewed.path} (reviewed)",
            tofile=f"{self.current.path} (now)",
            n=_DIFF_CONTEXT_LINES,
            lineterm="",
        )
        return "\n".join(lines)


class UnreachableSource(NamedTuple):
    """A source project that gave no answer, with the reason and what to do about it."""

    source: str
    message: str
    fix: str


class RuleSelection(NamedTuple):
    """The topics and the consumers to compare. An empty set stands for all of them."""

    topics: frozenset[str] = frozenset()  # each with or without its `source:`
    consumers: frozenset[str] = frozenset()

    def includes(self, consumer: str, rule: str) -> bool:
        if self.consumers and consumer not in self.consumers:
            return False
        return not self.topics or rule in self.topics or topic_of(rule) in self.topics


class UpstreamComparison:
    """The selected rules, each compared with its reviewed version.

    Creating it may fetch. Only the source projects that the selection needs are read.
    """

    def __init__(self, knowledge: KnowledgeBase, selection: RuleSelection) -> None:
        self.reviewed = lock.read(knowledge.project)
        self.consumed = _consumed_from_sources(knowledge, selection)
        self.dependencies: list[Dependency] = []
        self.unreachable: list[UnreachableSource] = []

        by_source = defaultdict(list)
        for consumer, rule in self.consumed:
            by_source[source_of(rule)].append((consumer, rule))
        for source, consumed in by_source.items():
            self._compare_source(knowledge.project, source, consumed)

    def _compare_source(self, project: Project, source: str, consumed: list[ConsumerAndRule]) -> None:
        if source not in project.config.sources:
            self._give_up(source, "It is not declared.", "Add it to `[sources]` in sayso.toml.")
            return
        try:
            with open_source_project(project, project.config.sources[source]) as source_project:
                theirs = KnowledgeBase(source_project)
                for consumer, rule in consumed:
                    self._compare_rule(theirs, consumer, rule)
        except SaysoError as error:
            self._give_up(source, error.message, error.fix)

    def _compare_rule(self, theirs: KnowledgeBase, consumer: str, rule: str) -> None:
        topic = topic_of(rule)
        reviewed = self.reviewed.get((consumer, rule))
        canonical_paths = theirs.sources.get(topic, [])
        if len(canonical_paths) == 1:
            self.dependencies.append(_on_existing_rule(theirs, consumer, rule, reviewed, canonical_paths[0]))
            return

        damaged_path = _damaged_document(theirs, reviewed)
        if canonical_paths:
            problem = f"{' and '.join(canonical_paths)} both claim `{topic}`"
        elif damaged_path:
            problem = f"{damaged_path} cannot be read"
        else:
            self.dependencies.append(_on_missing_rule(theirs, consumer, rule, reviewed))
            return
        self._give_up(source_of(rule), f"There, {problem}.", "Ask its owner to run `sayso check`.")

    def _give_up(self, source: str, message: str, fix: str) -> None:
        self.unreachable.append(UnreachableSource(source=source, message=message, fix=fix))


def source_of(rule: str) -> str:
    """Return the name of the source project in `source:topic`."""
    source, _, _ = rule.partition(":")
    return source


def topic_of(rule: str) -> str:
    """Return the topic in `source:topic`."""
    _, _, topic = rule.partition(":")
    return topic


def _consumed_from_sources(knowledge: KnowledgeBase, selection: RuleSelection) -> list[ConsumerAndRule]:
    consumed: list[ConsumerAndRule] = []
    for rule, consumers in sorted(knowledge.direct_consumers.items()):
        if _is_from_source_project(rule, knowledge):
            consumed.extend((consumer, rule) for consumer in consumers if selection.includes(consumer, rule))
    return consumed


def _is_from_source_project(topic: str, knowledge: KnowledgeBase) -> bool:
    """Return whether a consumed topic is `source:topic`, and not a local one that happens to hold a colon."""
    if ":" not in topic:
        return False
    return source_of(topic) in knowledge.project.config.sources or topic not in knowledge.sources


def _on_existing_rule(
    theirs: KnowledgeBase, consumer: str, rule: str, reviewed: RuleText | None, path: str
) -> Dependency:
    """Return the dependency on a rule whose one canonical document is at `path`."""
    current = _rule_text(theirs.project, path)
    if reviewed is None:
        state = ReviewState.UNREVIEWED
    elif reviewed.path in theirs.succession.successors:
        state = ReviewState.SUPERSEDED
    elif reviewed.lines != current.lines:
        state = ReviewState.CHANGED
    else:
        state = ReviewState.AS_REVIEWED
    return Dependency(
        consumer=consumer,
        rule=rule,
        state=state,
        reviewed=reviewed,
        current=current,
        owner=theirs.owner_of(path),
    )


def _on_missing_rule(theirs: KnowledgeBase, consumer: str, rule: str, reviewed: RuleText | None) -> Dependency:
    """Return the dependency on a rule that has no canonical document."""
    state = ReviewState.GONE
    successors = ""
    if reviewed and reviewed.path in theirs.succession.successors:
        state = ReviewState.SUPERSEDED
        successors = ", ".join(theirs.succession.latest(reviewed.path))
    return Dependency(
        consumer=consumer,
        rule=rule,
        state=state,
        reviewed=reviewed,
        current=None,
        owner=theirs.owner_of(reviewed.path) if reviewed else None,
        successors=successors,
    )


def _damaged_document(theirs: KnowledgeBase, reviewed: RuleText | None) -> str | None:
    """Return the path of a document that cannot be read and may hold the rule, if there is one."""
    for path in theirs.paths_with_role(Role.UNKNOWN):
        if path in theirs.governed or (reviewed and path == reviewed.path):
            return path
    return None


def _rule_text(project: Project, path: str) -> RuleText:
    """Return the document's body. Its front matter, its line ends and its place may change freely."""
    lines = project.text_or_nothing(path).split("\n")
    body_start = project.pages[path].body_line - 1
    body = "\n".join(line.rstrip() for line in lines[body_start:]).strip("\n")
    return RuleText(path, tuple(body.split("\n")))
