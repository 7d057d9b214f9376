"""Rules for what this project consumes from source projects.

Only `sayso consistency` runs them, since they may fetch.
"""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Location
from sayso.documents.checking.context import CheckContext
from sayso.rules.catalogue import rule
from sayso.rules.examples import OWNER_FILE, canonical_text, document_text

if TYPE_CHECKING:
    from sayso.documents.upstream.compare import Dependency

_ACCEPT = {"$": "sayso consistency --accept"}
_CONSUMER = {
    "sayso.toml": '[sources]\nstandards = "../standards"\n',
    "kb/release.md": document_text("reference", 'consumes: ["standards:deploy"]'),
}
_SOURCE_PROJECT = {"../standards/deploy.md": canonical_text("deploy", body="Use a canary.")}
_LOCK = {
    "sayso.lock": """{"version": 1, "texts": {"1": ["# Title", "Use a canary."]}, "pins": [
  {"consumer": "kb/release.md", "rule": "standards:deploy", "path": "deploy.md", "text": "1"}]}\n"""
}


@rule("consistency/unreviewed", example={**_CONSUMER, **_SOURCE_PROJECT}, repair=_ACCEPT)
def unreviewed(context: CheckContext) -> Iterator[Finding]:
    """A consumed rule has no reviewed version in `sayso.lock`, so a change to it would go unnoticed."""
    for dependency in _dependencies_in_state(context, "UNREVIEWED"):
        assert dependency.current is not None  # a rule without a current text is gone or superseded
        yield _dependency_finding(
            context,
            dependency,
            message=f"No version of `{dependency.rule}` has been reviewed.",
            fix=f"Read {dependency.current.path} there, {_how_to_accept(dependency)}",
        )


@rule(
    "consistency/changed",
    example={**_CONSUMER, **_LOCK, "../standards/deploy.md": canonical_text("deploy", body="Use two canaries.")},
    repair=_ACCEPT,
)
def changed(context: CheckContext) -> Iterator[Finding]:
    """A consumed rule has changed since this document was reviewed against it.

    The finding shows the diff. Only the body of the rule counts: a new review date, other line ends
    or a move to another path are no change.
    """
    for dependency in _dependencies_in_state(context, "CHANGED"):
        yield _dependency_finding(
            context,
            dependency,
            message=f"`{dependency.rule}` has changed since it was reviewed.",
            fix=f"Read the change, {_how_to_accept(dependency)}",
        )


@rule(
    "consistency/superseded",
    example={
        **_CONSUMER,
        **_LOCK,
        "../standards/deploy.md": document_text("historical"),
        "../standards/flags.md": canonical_text("deploy", "supersedes: deploy.md", body="Use flags."),
    },
    repair=_ACCEPT,
)
def superseded(context: CheckContext) -> Iterator[Finding]:
    """The document that held a consumed rule has been superseded."""
    for dependency in _dependencies_in_state(context, "SUPERSEDED"):
        if dependency.current:
            successor = dependency.current.path
            fix = f"Read the successor, {_how_to_accept(dependency)}"
        else:
            successor = dependency.successors
            fix = "The successor does not have that topic: consume one that it has, or none."
        message = f"`{dependency.rule}` has been superseded by {successor}."
        yield _dependency_finding(context, dependency, message=message, fix=fix)


@rule(
    "consistency/gone",
    example={**_CONSUMER, **_LOCK, "../standards/deploy.md": document_text("historical")},
    repair=_SOURCE_PROJECT,
)
def gone(context: CheckContext) -> Iterator[Finding]:
    """The source project has no canonical document for a consumed topic."""
    for dependency in _dependencies_in_state(context, "GONE"):
        if dependency.reviewed:
            message = f"`{dependency.rule}` has no canonical source any more."
        else:
            message = f"`{dependency.rule}` has no canonical source."
        fix = "Consume the topic that took its place, or none."
        yield _dependency_finding(context, dependency, message=message, fix=fix)


@rule(
    "consistency/local-rival",
    example={**_CONSUMER, **_SOURCE_PROJECT, **_LOCK, **OWNER_FILE, "kb/deploy.md": canonical_text("deploy")},
    repair={"kb/deploy.md": ""},
)
def local_rival(context: CheckContext) -> Iterator[Finding]:
    """A local document is canonical for a topic that is consumed from another project, so the topic has two sources."""
    documents = context.knowledge.documents
    for consumer, consumed_rule in context.upstream.consumed:
        _, _, topic = consumed_rule.partition(":")
        for rival in context.knowledge.sources.get(topic, ()):
            fix = "Change the rule at its source and retire the local copy, or give the local one a topic of its own."
            yield Finding(
                path=consumer,
                line=documents[consumer].line("consumes"),
                column=1,
                message=f"`{consumed_rule}` is consumed from elsewhere, and `{rival}` claims the same topic here.",
                fix=fix,
                subject=consumed_rule,
                target=rival,
                related=[Location(path=rival, line=documents[rival].line("topics"), note="the rival")],
            )


def _dependencies_in_state(context: CheckContext, state_name: str) -> list["Dependency"]:
    # The state goes by its name, so that `sayso check` need not import the module of `ReviewState`.
    return [dependency for dependency in context.upstream.dependencies if dependency.state.name == state_name]


def _dependency_finding(context: CheckContext, dependency: "Dependency", *, message: str, fix: str) -> Finding:
    """Return a finding at the consumer's `consumes`. The rule's owner and the diff are added to the fix."""
    owner = dependency.owner
    if owner:
        contact = f" ({owner.contact})" if owner.contact else ""
        fix += f" If the rule is wrong, take it to its owner, {owner.id}{contact}."
    consumer = context.knowledge.documents[dependency.consumer]
    return Finding(
        path=dependency.consumer,
        line=consumer.line("consumes"),
        column=1,
        message=message,
        fix=f"{fix}\n{dependency.diff}".rstrip(),
        subject=dependency.rule,
    )


def _how_to_accept(dependency: "Dependency") -> str:
    command = shlex.join(["sayso", "consistency", "--accept", dependency.rule, dependency.consumer])
    return f"bring this document in line, then run `{command}`."
