"""The rules that this project consumes from others: as they were reviewed, and as they are now."""

import difflib
from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.documents.knowledge.base import Knowledge, Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.upstream import lock, sources
from sayso.documents.upstream.lock import Pin


class State(Enum):
    AS_REVIEWED = auto()
    UNREVIEWED = auto()
    CHANGED = auto()
    SUPERSEDED = auto()
    GONE = auto()


class Dependency(NamedTuple):
    consumer: str
    rule: str  # source:topic
    state: State
    reviewed: Pin | None
    now: Pin | None  # None unless the topic has exactly one canonical source
    owner: Owner | None = None  # of the rule
    instead: str = ""  # what became of a rule that is gone

    @property
    def topic(self) -> str:
        return self.rule.partition(":")[2]

    @property
    def diff(self) -> str:
        if not (self.reviewed and self.now):
            return ""
        names = f"{self.reviewed.path} (reviewed)", f"{self.now.path} (now)"
        return "\n".join(difflib.unified_diff(self.reviewed.text, self.now.text, *names, n=2, lineterm=""))


class Unreachable(NamedTuple):
    source: str
    message: str
    fix: str


class Selection(NamedTuple):
    """Either part, when empty, selects everything."""

    topics: frozenset[str] = frozenset()
    consumers: frozenset[str] = frozenset()

    def holds(self, consumer: str, rule: str) -> bool:
        has_topic = not self.topics or not self.topics.isdisjoint((rule, rule.partition(":")[2]))
        return has_topic and (not self.consumers or consumer in self.consumers)


class Upstream:
    """Reading it may fetch. Only the sources that the selection needs are read."""

    def __init__(self, knowledge: Knowledge, selection: Selection) -> None:
        project = knowledge.project
        self.pins = lock.read(project)
        self.dependencies: list[Dependency] = []
        self.unreachable: list[Unreachable] = []
        self.consumed = [
            (consumer, rule)
            for rule, consumers in sorted(knowledge.direct_consumers.items())
            if is_foreign(rule, knowledge)
            for consumer in consumers
            if selection.holds(consumer, rule)
        ]
        by_source = defaultdict(list)
        for consumer, rule in self.consumed:
            by_source[rule.partition(":")[0]].append((consumer, rule))
        for name, wanted in by_source.items():
            if name not in project.config.sources:
                self.unreachable.append(
                    Unreachable(name, "It is not declared.", "Add it to `[sources]` in sayso.toml.")
                )
                continue
            try:
                with sources.opened(project, project.config.sources[name]) as other:
                    theirs = Knowledge(other)
                    for consumer, rule in wanted:
                        self._compare(theirs, consumer, rule)
            except SaysoError as error:
                self.unreachable.append(Unreachable(name, error.message, error.fix))

    def _compare(self, theirs: Knowledge, consumer: str, rule: str) -> None:
        name, _, topic = rule.partition(":")
        reviewed, found = self.pins.get((consumer, rule)), theirs.sources.get(topic, [])
        replaced = reviewed and reviewed.path in theirs.succession.successors
        if len(found) == 1:
            now = _pin(theirs, found[0])
            state = State.SUPERSEDED if replaced else State.CHANGED
            if reviewed is None or (reviewed.text == now.text and not replaced):
                state = State.AS_REVIEWED if reviewed else State.UNREVIEWED
            self.dependencies.append(Dependency(consumer, rule, state, reviewed, now, theirs.owner_of(found[0])))
            return
        damaged = [
            path
            for path in theirs.having(Role.UNKNOWN)
            if path in theirs.governed or (reviewed and path == reviewed.path)
        ]
        if found or damaged:
            problem = f"{' and '.join(found)} both claim `{topic}`" if found else f"{damaged[0]} cannot be read"
            self.unreachable.append(Unreachable(name, f"There, {problem}.", "Ask its owner to run `sayso check`."))
            return
        instead = ", ".join(theirs.succession.latest(reviewed.path)) if reviewed and replaced else ""
        whose = theirs.owner_of(reviewed.path) if reviewed else None
        state = State.SUPERSEDED if replaced else State.GONE
        self.dependencies.append(Dependency(consumer, rule, state, reviewed, None, whose, instead))


def is_foreign(topic: str, knowledge: Knowledge) -> bool:
    """Whether a consumed topic is `source:topic`, and not a local one that happens to hold a colon."""
    name, colon, _ = topic.partition(":")
    return bool(colon) and (name in knowledge.project.config.sources or topic not in knowledge.sources)


def _pin(knowledge: Knowledge, path: str) -> Pin:
    """The rule is the body. Its front matter, its line ends and its place may change freely."""
    lines = knowledge.project.text_or_nothing(path).split("\n")[knowledge.project.pages[path].body_line - 1 :]
    return Pin(path, tuple("\n".join(line.rstrip() for line in lines).strip("\n").split("\n")))
