"""What a command is granted beyond its worktree: hosts, keys, variables and further folders."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.agents.keys.key import Key, origin_of
from sayso.base.errors import UsageError

_HOST = re.compile(
    r"""
    (?: localhost | (?:\*\.)?[\w-]+(?:\.[\w-]+)+ | \[[0-9a-f:]+\] )  # a name, all names below one, or an address
    (?: :(?P<port>[1-9]\d{0,4}) )?
    """,
    re.ASCII | re.VERBOSE,
)
_HIGHEST_PORT = 65535
_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class Access(NamedTuple):
    """All that one command may use."""

    hosts: Sequence[str] = ()  # each as HOST or HOST:PORT
    keys: Sequence[Key] = ()
    variables: Mapping[str, str] = {}
    readable: Sequence[Path] = ()
    purpose: str = ""  # for the log of keys
    agent: str = ""  # likewise

    @property
    def bound_keys(self) -> list[Key]:
        return [key for key in self.keys if key.url]

    @property
    def all_hosts(self) -> list[str]:
        """The hosts that were allowed, and the server of each bound key."""
        servers = [_address_in(key.url) for key in self.keys if key.url]
        return list(dict.fromkeys([*self.hosts, *servers]))


def parse_hosts(written: Iterable[str], source: str) -> list[str]:
    """Return hosts as `srt` takes them. A URL stands for its host and port. `source` is where they were written."""
    return [_parse_host(host, source) for host in written]


def _parse_host(written: str, source: str) -> str:
    fix = "Write it as example.com, example.com:443, *.example.com or [::1]:8080. No word allows every host."
    wrong = UsageError("bad-host", f"{source} names `{written}`, which is no host.", fix)
    host = written.strip().lower()
    if "://" in host:
        try:
            host = _address_in(origin_of(host))
        except UsageError:
            raise wrong from None
    match = _HOST.fullmatch(host)
    if not match or int(match["port"] or 0) > _HIGHEST_PORT:
        raise wrong
    return host


def _address_in(origin: str) -> str:
    _scheme, _, address = origin.partition("://")
    return address


def without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host)


def parse_variables(written: Iterable[str]) -> dict[str, str]:
    """Return the variables that were given as NAME=VALUE, or as a NAME whose value is the caller's own."""
    variables = {}
    for entry in written:
        name, has_value, value = entry.partition("=")
        if not _VARIABLE_NAME.fullmatch(name):
            raise UsageError("usage", "--env needs the name of a variable.", "Write it as NAME or NAME=VALUE.")
        if not has_value and name not in os.environ:
            raise UsageError("usage", f"The variable {name} is not set.", f"Export it, or write --env {name}=VALUE.")
        variables[name] = value if has_value else os.environ[name]
    return variables
