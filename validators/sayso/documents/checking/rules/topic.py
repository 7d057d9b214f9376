"""Rules that make sure that each topic has one source."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Location, Severity
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import CheckContext
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER_FILE, canonical_text, document_text

_MAX_TOPICS_TO_COMPARE = 500
_MAX_CLAIMANTS_SHOWN = 5


@rule(
    "topic/two-sources",
    example={**OWNER_FILE, "kb/jwt.md": canonical_text("auth"), "kb/sessions.md": canonical_text("Auth")},
    repair={"$": "sayso supersede kb/jwt.md kb/sessions.md"},
)
def two_sources(context: CheckContext) -> Iterator[Finding]:
    """Two canonical documents claim the same topic, so nobody can tell which one is its source.

    Topics ignore case and are matched whole: `auth` does not claim `auth/sessions`.
    """
    governed = context.knowledge.governed
    if not governed:
        return
    for topic, paths in context.knowledge.sources.items():
        sources = [governed[path] for path in paths if path in governed]
        if not sources:
            continue
        first, *rivals = sources
        for rival in rivals:
            yield Finding(
                path=rival.path,
                line=rival.line("topics"),
                column=1,
                message=f"`{topic}` already has a canonical source, `{first.path}`.",
                fix="Retire one with `sayso supersede OLD NEW`, or give each a narrower topic.",
                subject=topic,
                related=[_topics_location(first, "the other source")],
            )


@rule(
    "topic/no-source",
    example={
        **OWNER_FILE,
        "kb/auth.md": canonical_text("auth"),
        "kb/deploy.md": canonical_text("deploy", "consumes: [oauth]"),
    },
    repair={"kb/deploy.md": canonical_text("deploy", "consumes: [auth]")},
)
def no_source(context: CheckContext) -> Iterator[Finding]:
    """A consumed topic has no canonical source, or names a project that is not declared in `[sources]`.

    `sayso check` stays offline. To learn whether a source project really has the topic, run `sayso consistency`.
    """
    knowledge = context.knowledge
    for path, consumer in knowledge.governed.items():
        if knowledge.roles[path] is Role.HISTORICAL:
            continue
        for topic in consumer.consumes:
            project_name, colon, _ = topic.partition(":")
            if colon and project_name in context.project.config.sources:
                context.unchecked["rule-in-other-project"] += 1
            elif not _may_have_source(context, consumer, topic):
                yield _no_source_finding(context, consumer, topic)


def _may_have_source(context: CheckContext, consumer: Document, topic: str) -> bool:
    """Return whether some document is, or may be, the source of the topic. A draft may rely on another draft.

    A source that is wrongly still canonical, or that does not parse, counts here, since it has a finding of its own.
    """
    for claimant in context.knowledge.documents_by_topic.get(topic, []):
        if claimant.own_role is Role.CANONICAL:
            return True
        if claimant.own_role is Role.DRAFT and consumer.declared_role is Role.DRAFT:
            return True
    return any(topic in fold(text) for text in context.unparsed_front_matter.values())


def _no_source_finding(context: CheckContext, consumer: Document, topic: str) -> Finding:
    knowledge = context.knowledge
    claimants = knowledge.documents_by_topic.get(topic, [])
    project_name, colon, _ = topic.partition(":")
    if colon and not claimants:
        message = f"`{topic}` names a project, `{project_name}`, that is not declared."
        fix = did_you_mean(project_name, context.project.config.sources, "Add it to `[sources]` in sayso.toml.")
    else:
        message = f"`{topic}` has no canonical source."
        fix = "Make a document canonical for it, or stop consuming it."
        if len(knowledge.sources) <= _MAX_TOPICS_TO_COMPARE:
            fix = did_you_mean(topic, knowledge.sources, fix)
    shown = claimants[:_MAX_CLAIMANTS_SHOWN]
    return Finding(
        path=consumer.path,
        line=consumer.line("consumes"),
        column=1,
        message=message,
        fix=fix,
        subject=topic,
        related=[_topics_location(claimant, f"is {claimant.own_role}") for claimant in shown],
    )


@rule(
    "topic/dropped",
    Severity.WARNING,
    example={
        **OWNER_FILE,
        "kb/jwt.md": document_text("historical", "topics: [auth, logout]"),
        "kb/sessions.md": canonical_text("auth", "supersedes: jwt.md"),
    },
    repair={"kb/sessions.md": canonical_text("auth, logout", "supersedes: jwt.md")},
)
def dropped(context: CheckContext) -> Iterator[Finding]:
    """A superseded document had a topic that now has no source."""
    knowledge = context.knowledge
    for path, old in knowledge.governed.items():
        if old.declared_role is not Role.HISTORICAL:
            continue
        lost_topics = [topic for topic in old.topics if topic not in knowledge.sources]
        if not lost_topics:
            continue
        successor = _canonical_successor(knowledge, path)
        if successor is None:
            continue
        for topic in lost_topics:
            yield Finding(
                path=successor.path,
                line=successor.line("topics"),
                column=1,
                message=f"It replaces `{path}` without taking over the topic `{topic}`.",
                fix="Add the topic here, or remove it there if the subject is gone.",
                subject=topic,
                related=[_topics_location(old, "had the topic")],
            )


def _canonical_successor(knowledge: KnowledgeBase, path: str) -> Document | None:
    """Return the first of a document's latest successors that is governed and canonical."""
    for latest in knowledge.succession.latest(path):
        successor = knowledge.governed.get(latest)
        if successor and successor.declared_role is Role.CANONICAL:
            return successor
    return None


def _topics_location(document: Document, note: str) -> Location:
    return Location(path=document.path, line=document.line("topics"), note=note)
