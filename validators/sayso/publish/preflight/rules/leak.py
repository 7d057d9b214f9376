"""Private leftovers in what is about to be published. Only `sayso preflight` runs these."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding
from sayso.rules.catalogue import rule

if TYPE_CHECKING:
    from sayso.publish.preflight.context import Inspection


def _notes(text: str) -> dict[str, str]:
    return {"site/notes.txt": f"{text}\n"}


def _found(inspection: "Inspection", kind: str, fix: str) -> Iterator[Finding]:
    fix += " If it is harmless, list it under `preflight.allow`."
    for path, leaks in inspection.outgoing.leaks.items():
        yield from (
            Finding(path, leak.line, leak.column, f"Here is {leak.what}.", fix) for leak in leaks if leak.kind == kind
        )


@rule(
    "leak/secret",
    example=_notes("postgres://shop:hunter2@db.example.org"),
    repair=_notes("postgres://shop:$PASSWORD@db.example.org"),
)
def secret(inspection: "Inspection") -> Iterator[Finding]:
    """A file holds a private key, a token of a well-known form, or a password in an address or a setting."""
    return _found(inspection, "secret", "Have it revoked, and read it from configuration instead.")


@rule("leak/home-path", example=_notes("See /home/kim/notes."), repair=_notes("See ~/notes."))
def home_path(inspection: "Inspection") -> Iterator[Finding]:
    """A file holds a path in someone's home folder. Stand-ins such as `/home/user` pass."""
    return _found(inspection, "home-path", "Use a relative path, or `~`.")


@rule("leak/internal-host", example=_notes("https://wiki.shop.internal"), repair=_notes("https://wiki.example.org"))
def internal_host(inspection: "Inspection") -> Iterator[Finding]:
    """A file holds a host name in an internal zone, or an address in a private IPv4 range."""
    return _found(inspection, "internal-host", "Make it a setting. In examples, use example.org or 192.0.2.1.")


@rule(
    "leak/term",
    example=_notes("Ask Bluebird.") | {"sayso.toml": '[preflight]\nterms = ["bluebird"]\n'},
    repair=_notes("Ask us."),
)
def term(inspection: "Inspection") -> Iterator[Finding]:
    """A file or its name holds one of the team's own terms, as a whole word in any case."""
    return _found(inspection, "term", "Reword it.")


@rule("leak/private-file", example=_notes("Hello.") | {"site/.env": "DEBUG=1\n"}, repair={"site/.env": ""})
def private_file(inspection: "Inspection") -> Iterator[Finding]:
    """A file is of a kind that is never meant to be published, or it is a symlink that leads out of the folder."""
    from sayso.leaks.scanner import is_private_file

    for path in filter(is_private_file, inspection.outgoing.checked):
        yield Finding(path, 1, 1, "A file of this name is private.", "Keep it out of the build.")
    for path in inspection.outgoing.escaping:
        yield Finding(path, 1, 1, "This symlink leads out of the folder.", "Copy what it should publish, or remove it.")
