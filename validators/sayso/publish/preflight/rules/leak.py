"""The rules that report leaks in what is about to be published."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding
from sayso.rules.catalogue import rule

if TYPE_CHECKING:
    from sayso.publish.preflight.context import PreflightContext


def _example_notes(text: str) -> dict[str, str]:
    return {"site/notes.txt": f"{text}\n"}


def _leak_findings(context: "PreflightContext", kind: str, fix: str) -> Iterator[Finding]:
    """Yield a finding for each leak of one kind. The files were searched when the folder was read."""
    fix += " If it is harmless, list it under `preflight.allow`."
    for path, leaks in context.folder.leaks.items():
        for leak in leaks:
            if leak.kind == kind:
                yield Finding(
                    path=path, line=leak.line, column=leak.column, message=f"Here is {leak.description}.", fix=fix
                )


@rule(
    "leak/secret",
    example=_example_notes("postgres://shop:hunter2@db.example.org"),
    repair=_example_notes("postgres://shop:$PASSWORD@db.example.org"),
)
def secret(context: "PreflightContext") -> Iterator[Finding]:
    """A file holds a private key, a token of a well-known form, or a password in an address or a setting."""
    return _leak_findings(context, "secret", "Have it revoked, and read it from configuration instead.")


@rule("leak/home-path", example=_example_notes("See /home/kim/notes."), repair=_example_notes("See ~/notes."))
def home_path(context: "PreflightContext") -> Iterator[Finding]:
    """A file holds a path in someone's home folder. Placeholders such as `/home/user` are not reported."""
    return _leak_findings(context, "home-path", "Use a relative path, or `~`.")


@rule(
    "leak/internal-host",
    example=_example_notes("https://wiki.shop.internal"),
    repair=_example_notes("https://wiki.example.org"),
)
def internal_host(context: "PreflightContext") -> Iterator[Finding]:
    """A file holds a host name in an internal zone, or an address in a private IPv4 range."""
    return _leak_findings(context, "internal-host", "Make it a setting. In examples, use example.org or 192.0.2.1.")


@rule(
    "leak/term",
    example=_example_notes("Ask Bluebird.") | {"sayso.toml": '[preflight]\nterms = ["bluebird"]\n'},
    repair=_example_notes("Ask us."),
)
def term(context: "PreflightContext") -> Iterator[Finding]:
    """A file or its name holds one of the team's confidential terms, as a whole word in upper or lower case."""
    return _leak_findings(context, "term", "Reword it.")


@rule("leak/private-file", example=_example_notes("Hello.") | {"site/.env": "DEBUG=1\n"}, repair={"site/.env": ""})
def private_file(context: "PreflightContext") -> Iterator[Finding]:
    """A file is of a kind that is never meant to be published, or it is a symlink that leads out of the folder."""
    from sayso.leaks.private_files import is_private_file

    for path in context.folder.checked_files:
        if is_private_file(path):
            message = "A file of this name is private."
            yield Finding(path=path, line=1, column=1, message=message, fix="Keep it out of the build.")
    for path in context.folder.escaping_symlinks:
        message = "This symlink leads out of the folder."
        yield Finding(path=path, line=1, column=1, message=message, fix="Copy what it should publish, or remove it.")
