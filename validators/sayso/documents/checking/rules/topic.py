"""One source for each topic."""

from collections.abc import Iterator
from itertools import product

from sayso.base.findings import Finding, Location, Severity
from sayso.base.wording import did_you_mean
from sayso.documents.checking.context import Survey
from sayso.documents.knowledge.vocabulary import Role, fold
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER, canonical, document

_MOST_TO_COMPARE = 500


@rule(
    "topic/two-sources",
    example={**OWNER, "kb/jwt.md": canonical("auth"), "kb/sessions.md": canonical("Auth")},
    repair={"$": "sayso supersede kb/jwt.md kb/sessions.md"},
)
def two_sources(survey: Survey) -> Iterator[Finding]:
    """Two canonical documents claim one topic, so there are two truths.

    Topics ignore case and are matched whole: `auth` does not claim `auth/sessions`.
    """
    governed = survey.knowledge.governed
    for topic, paths in survey.knowledge.sources.items() if governed else ():
        sources = [governed[path] for path in paths if path in governed]
        for first, rival in product(sources[:1], sources[1:]):
            message = f"`{topic}` already has a canonical source, `{first.path}`."
            fix = "Retire one with `sayso supersede OLD NEW`, or give each a narrower topic."
            also = [Location(first.path, first.line("topics"), "the other source")]
            yield Finding(rival.path, rival.line("topics"), 1, message, fix, topic, related=also)


@rule(
    "topic/no-source",
    example={**OWNER, "kb/auth.md": canonical("auth"), "kb/deploy.md": canonical("deploy", "consumes: [oauth]")},
    repair={"kb/deploy.md": canonical("deploy", "consumes: [auth]")},
)
def no_source(survey: Survey) -> Iterator[Finding]:
    """A consumed topic has no canonical source, or names a project that `[sources]` does not.

    Whether another project really has the topic is for `sayso consistency` to say: a check stays offline.
    """
    knowledge, declared = survey.knowledge, survey.project.config.sources
    for path, found in knowledge.governed.items():
        for topic in found.consumes if knowledge.roles[path] is not Role.HISTORICAL else ():
            name, colon, _ = topic.partition(":")
            if colon and name in declared:
                survey.unchecked["rule-in-other-project"] += 1
                continue
            claimants = knowledge.claimants.get(topic, [])
            # A source that is wrongly still canonical, or that does not parse, has a finding of its own.
            enough = (Role.CANONICAL, Role.DRAFT) if found.declared is Role.DRAFT else (Role.CANONICAL,)
            if any(other.own_role in enough for other in claimants):
                continue
            if any(topic in fold(text) for text in survey.unparsed.values()):
                continue
            if colon and not claimants:
                message = f"`{topic}` names a project, `{name}`, that is not declared."
                fix = did_you_mean(name, declared, "Add it to `[sources]` in sayso.toml.")
            else:
                message = f"`{topic}` has no canonical source."
                few = knowledge.sources if len(knowledge.sources) <= _MOST_TO_COMPARE else ()
                fix = did_you_mean(topic, few, "Make a document canonical for it, or stop consuming it.")
            related = [Location(other.path, other.line("topics"), f"is {other.own_role}") for other in claimants[:5]]
            yield Finding(path, found.line("consumes"), 1, message, fix, topic, related=related)


@rule(
    "topic/dropped",
    Severity.WARNING,
    example={
        **OWNER,
        "kb/jwt.md": document("historical", "topics: [auth, logout]"),
        "kb/sessions.md": canonical("auth", "supersedes: jwt.md"),
    },
    repair={"kb/sessions.md": canonical("auth, logout", "supersedes: jwt.md")},
)
def dropped(survey: Survey) -> Iterator[Finding]:
    """A superseded document had a topic that now has no source."""
    knowledge = survey.knowledge
    for path, old in knowledge.governed.items():
        lost = [topic for topic in old.topics if topic not in knowledge.sources]
        latest = knowledge.succession.latest(path) if lost and old.declared is Role.HISTORICAL else ()
        heirs = [knowledge.governed[new] for new in latest if new in knowledge.governed]
        for heir, topic in product([heir for heir in heirs if heir.declared is Role.CANONICAL][:1], lost):
            message = f"It replaces `{path}` without taking over the topic `{topic}`."
            fix = "Add the topic here, or remove it there if the subject is gone."
            was = [Location(path, old.line("topics"), "had the topic")]
            yield Finding(heir.path, heir.line("topics"), 1, message, fix, topic, related=was)
