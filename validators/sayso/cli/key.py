"""`sayso key`: keep the keys that a sandbox may be given, and show who got them."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from sayso.agents.keys import log
from sayso.agents.keys.key import Key, checked_name, is_whole, origin_of, value_of
from sayso.base.errors import Exit, require_extra
from sayso.base.wording import counted
from sayso.cli.base import CommandGroup, Invocation, command, print_json
from sayso.cli.secrets import read_secret, refuse_extra_words
from sayso.cli.tables import table

if TYPE_CHECKING:
    from sayso.agents.keys.vault import Vault

key = CommandGroup("key", help="Keep keys for the sandbox, and show who got them.", default="list")

_EXITS = {Exit.HOLDS: "done", Exit.USAGE: "wrong usage, a wrong passphrase or a damaged vault"}


class KeyEntry(NamedTuple):
    """A key without its value."""

    name: str
    url: str | None  # the one server that gets it


class KeyListing(NamedTuple):
    """Some keys, and where they are kept."""

    keys: list[KeyEntry]
    place: str


def open_vault() -> "Vault":
    """Return the user's vault, which asks for its passphrase if there is a terminal."""
    require_extra("agents", "nacl")
    from sayso.agents.keys.vault import Vault

    return Vault(_ask_passphrase)


def _ask_passphrase(is_new: bool) -> str:
    if not sys.stderr.isatty():
        return ""
    question = "Choose a passphrase for your keys" if is_new else "Passphrase of your keys"
    return str(click.prompt(question, hide_input=True, confirmation_prompt=is_new, err=True))


@key.subcommand("set")
@command(KeyListing, _EXITS)
@click.argument("name")
@click.option("--for", "url", metavar="URL", help="Bind it to this server, so that it never enters a sandbox.")
def set_key(invocation: Invocation, name: str, url: str | None, as_json: bool) -> Exit:
    """Store a key, whose value is read from standard input."""
    refuse_extra_words("The value of a key")
    checked_name(name)
    origin = None if url is None else origin_of(url)
    vault = open_vault()
    pasted = read_secret(f"Value of {name}", is_whole)
    new_key = Key(name=name, value=value_of(pasted, is_bound=bool(origin)), url=origin)
    vault.set(new_key)
    if as_json:
        print_json(_listing([new_key], vault))
    else:
        click.echo(f"Stored {name} in {vault.place}. A command with `--key {name}` gets {_what_enters(new_key)}.")
    return Exit.HOLDS


set_key.take_extra_words()


@key.subcommand("list")
@command(KeyListing, _EXITS)
def list_keys(invocation: Invocation, as_json: bool) -> Exit:
    """Name the stored keys. No command shows a value."""
    vault = open_vault()
    keys = [stored for _, stored in sorted(vault.keys().items())]
    if as_json:
        print_json(_listing(keys, vault))
    elif keys:
        rows = [(stored.name, _what_enters(stored)) for stored in keys]
        click.echo("\n".join(table([("KEY", "A COMMAND GETS"), *rows], colours={})))
    else:
        click.echo(f"There is no key in {vault.place}. `sayso key set NAME` adds one.")
    return Exit.HOLDS


@key.subcommand("remove")
@command(KeyListing, _EXITS)
@click.argument("name")
def remove_key(invocation: Invocation, name: str, as_json: bool) -> Exit:
    """Delete a key. Its entries in the log stay."""
    vault = open_vault()
    removed = vault.remove(name)
    if as_json:
        print_json(_listing([removed], vault))
    else:
        click.echo(f"Removed {name} from {vault.place}.")
    return Exit.HOLDS


@key.subcommand("log")
@command(log.KeyLog, {Exit.HOLDS: "shown", Exit.CANNOT_TELL: "the log cannot be read"})
def show_log(invocation: Invocation, as_json: bool) -> Exit:
    """Show when each key was released, to whom, and what for."""
    key_log = log.read()
    if as_json:
        print_json(key_log)
        return Exit.HOLDS
    if key_log.releases:
        rows = [(release.time, release.key, release.who, release.purpose) for release in key_log.releases]
        click.echo("\n".join(table([("TIME", "KEY", "WHO", "PURPOSE"), *rows], colours={})))
    else:
        click.echo("The log holds no release.")
    if key_log.unreadable:
        click.echo(f"{counted(key_log.unreadable, 'line')} of {log.log_file()} cannot be read.")
    return Exit.HOLDS


def _listing(keys: Sequence[Key], vault: "Vault") -> KeyListing:
    return KeyListing(keys=[KeyEntry(name=stored.name, url=stored.url) for stored in keys], place=vault.place)


def _what_enters(stored: Key) -> str:
    if stored.url:
        return f"a placeholder in ${stored.name}, which is replaced for {stored.url}"
    return f"the value, in the file ${stored.name}_FILE"
