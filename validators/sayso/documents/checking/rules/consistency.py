"""Rules that this project consumes from others. Only `sayso consistency` runs these, since they may fetch."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Location
from sayso.documents.checking.context import Survey
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER, canonical, document

if TYPE_CHECKING:
    from sayso.documents.upstream.compare import Dependency

_ACCEPT = {"$": "sayso consistency --accept"}
_CONSUMER = {
    "sayso.toml": '[sources]\nstandards = "../standards"\n',
    "kb/release.md": document("reference", 'consumes: ["standards:deploy"]'),
}
_THEIRS = {"../standards/deploy.md": canonical("deploy", body="Use a canary.")}
_LOCK = {
    "sayso.lock": """{"version": 1, "texts": {"1": ["# Title", "Use a canary."]}, "pins": [
  {"consumer": "kb/release.md", "rule": "standards:deploy", "path": "deploy.md", "text": "1"}]}\n"""
}


def _in_state(survey: Survey, state: str) -> Iterator["Dependency"]:
    return (found for found in survey.upstream.dependencies if found.state.name == state)


def _finding(survey: Survey, found: "Dependency", message: str, fix: str) -> Finding:
    if found.owner:
        contact = f" ({found.owner.contact})" if found.owner.contact else ""
        fix += f" If the rule is wrong, take it to its owner, {found.owner.id}{contact}."
    line = survey.knowledge.documents[found.consumer].line("consumes")
    return Finding(found.consumer, line, 1, message, f"{fix}\n{found.diff}".rstrip(), found.rule)


def _accept(found: "Dependency") -> str:
    command = shlex.join(["sayso", "consistency", "--accept", found.rule, found.consumer])
    return f"bring this document in line, then run `{command}`."


@rule("consistency/unreviewed", example={**_CONSUMER, **_THEIRS}, repair=_ACCEPT)
def unreviewed(survey: Survey) -> Iterator[Finding]:
    """A consumed rule has no reviewed version in `sayso.lock`, so a change to it would go unnoticed."""
    for found in _in_state(survey, "UNREVIEWED"):
        message = f"No version of `{found.rule}` has been reviewed."
        yield _finding(survey, found, message, f"Read {found.now and found.now.path} there, {_accept(found)}")


@rule(
    "consistency/changed",
    example={**_CONSUMER, **_LOCK, "../standards/deploy.md": canonical("deploy", body="Use two canaries.")},
    repair=_ACCEPT,
)
def changed(survey: Survey) -> Iterator[Finding]:
    """A consumed rule has changed since this document was reviewed against it. The finding holds the diff.

    Only the body counts: a new review date, other line ends or a move are no change.
    """
    for found in _in_state(survey, "CHANGED"):
        message = f"`{found.rule}` has changed since it was reviewed."
        yield _finding(survey, found, message, f"Read the change, {_accept(found)}")


@rule(
    "consistency/superseded",
    example={
        **_CONSUMER,
        **_LOCK,
        "../standards/deploy.md": document("historical"),
        "../standards/flags.md": canonical("deploy", "supersedes: deploy.md", body="Use flags."),
    },
    repair=_ACCEPT,
)
def superseded(survey: Survey) -> Iterator[Finding]:
    """The document that held a consumed rule has been superseded."""
    for found in _in_state(survey, "SUPERSEDED"):
        message = f"`{found.rule}` has been superseded by {found.now.path if found.now else found.instead}."
        dropped = "The successor does not have that topic: consume one that it has, or none."
        yield _finding(survey, found, message, f"Read the successor, {_accept(found)}" if found.now else dropped)


@rule(
    "consistency/gone",
    example={**_CONSUMER, **_LOCK, "../standards/deploy.md": document("historical")},
    repair=_THEIRS,
)
def gone(survey: Survey) -> Iterator[Finding]:
    """The other project has no canonical source for a consumed topic."""
    for found in _in_state(survey, "GONE"):
        message = f"`{found.rule}` has no canonical source{' any more' if found.reviewed else ''}."
        yield _finding(survey, found, message, "Consume the topic that took its place, or none.")


@rule(
    "consistency/local-rival",
    example={**_CONSUMER, **_THEIRS, **_LOCK, **OWNER, "kb/deploy.md": canonical("deploy")},
    repair={"kb/deploy.md": ""},
)
def local_rival(survey: Survey) -> Iterator[Finding]:
    """A local document is canonical for a topic that is consumed from another project, so there are two truths."""
    documents = survey.knowledge.documents
    for consumer, name in survey.upstream.consumed:
        for rival in survey.knowledge.sources.get(name.partition(":")[2], ()):
            message = f"`{name}` is consumed from elsewhere, and `{rival}` claims the same topic here."
            fix = "Change the rule at its source and retire the local copy, or give the local one a topic of its own."
            related = [Location(rival, documents[rival].line("topics"), "the rival")]
            yield Finding(consumer, documents[consumer].line("consumes"), 1, message, fix, name, rival, related)
