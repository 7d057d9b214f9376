"""The permission tier of a shell command. It prevents accidents, and is no sandbox."""

import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sayso.agents.guard import exceptions, queries, shell, wrappers
from sayso.agents.guard.arguments import Arguments
from sayso.agents.guard.patterns import Pattern, name_of
from sayso.agents.guard.shell import DYNAMIC, Simple
from sayso.base.config import Guard

_DEEPEST = 12
_HARMLESS_TARGET = re.compile(r"/dev/(?:null|stdout|stderr|tty|fd/\d+)|-")
_DISK = re.compile(r"/dev/(?:[shv]d|xvd|nvme|r?disk|mmcblk|mapper/)")


class Tier(StrEnum):
    """From the least to the most that a person must know about."""

    READ = "read"
    LOCAL = "local"
    UNKNOWN = "unknown"
    PRODUCTIVE = "productive"
    DESTRUCTIVE = "destructive"

    @property
    def rank(self) -> int:
        return list(Tier).index(self)


class Step(NamedTuple):
    tier: Tier
    command: str
    why: str


class Judgement(NamedTuple):
    tier: Tier
    steps: list[Step]

    @property
    def decisive(self) -> Step:
        return next(step for step in self.steps if step.tier is self.tier)


class _Row(NamedTuple):
    tier: Tier
    pattern: Pattern
    why: str


def guard(line: str, settings: Guard) -> Judgement:
    """The highest tier of any command in it."""
    own = _rows(
        {"is listed in sayso.toml": {tier: getattr(settings, tier) for tier in Tier if tier is not Tier.UNKNOWN}}
    )
    steps = list(_line(line, own, 0)) or [Step(Tier.READ, line.strip(), "runs nothing")]
    return Judgement(max((step.tier for step in steps), key=lambda tier: tier.rank), steps)


@cache
def _table() -> list[_Row]:
    return _rows(tomllib.loads(Path(__file__).with_name("table.toml").read_text(encoding="utf-8")))


def _rows(table: Mapping[str, Mapping[str, Sequence[str]]]) -> list[_Row]:
    groups = ((why, Tier(tier), texts) for why, tiers in table.items() for tier, texts in tiers.items())
    return [_Row(tier, Pattern.read(text), why) for why, tier, texts in groups for text in texts]


def _line(line: str, own: list[_Row], depth: int) -> Iterator[Step]:
    script = shell.read(line)
    if not script.is_whole:
        yield Step(Tier.UNKNOWN, line.strip(), "does not parse")
    for command in script.commands:
        yield from _command(command, own, depth)
    for target in script.written:
        if _DISK.match(target):
            yield Step(Tier.DESTRUCTIVE, f"> {target}", "overwrites a disk")
        elif not _HARMLESS_TARGET.fullmatch(target):
            yield Step(Tier.LOCAL, f"> {target}", "writes a file")


def _command(command: Simple, own: list[_Row], depth: int) -> Iterator[Step]:
    if not command.words:
        return
    if DYNAMIC in name_of(command.words[0]) or depth > _DEEPEST:
        yield Step(Tier.UNKNOWN, _shown(command), "is not known until it runs")
        return
    plain = command._replace(words=wrappers.without_global_options(command.words))
    if (inner := wrappers.unwrap(plain)) is None:
        tier, why = _look_up(plain, own)
        yield Step(tier, _shown(command), why)
    # A team may list a wrapper with what it runs, as in `uv run ship`. That is then no longer unknown.
    if theirs := inner is not None and _highest(own, plain):
        yield Step(theirs.tier, _shown(command), theirs.why)
    for part in wrappers.besides(plain) if inner is None else inner:
        steps = _line(part, own, depth + 1) if isinstance(part, str) else _command(part, own, depth + 1)
        yield from (step for step in steps if not (theirs and step.tier is Tier.UNKNOWN))


def _look_up(command: Simple, own: list[_Row]) -> tuple[Tier, str]:
    name, arguments = name_of(command.words[0]), command.words[1:]
    usual, theirs = _highest(_table(), command), _highest(own, command)
    tier, why = (usual.tier, usual.why) if usual else (Tier.UNKNOWN, "is in no table")
    if name in queries.CLIENTS:
        tier, why = Tier(queries.tier_of(name, arguments, command.stdin)), "runs that on a database"
    if exceptions.asks_for_help(name, arguments):
        return Tier.READ, "only prints"
    if verdict := exceptions.milder(name, arguments, tier):
        tier, why = Tier(verdict[0]), verdict[1]
    # A team's `git push origin topic` does not speak for the same with `--force`.
    if theirs and (tier is not Tier.DESTRUCTIVE or theirs.pattern.is_all_of(arguments)):
        return theirs.tier, theirs.why
    return tier, why


def _highest(rows: list[_Row], command: Simple) -> _Row | None:
    name = name_of(command.words[0])
    given = Arguments.of(name, command.words[1:])
    found = (row for row in rows if name in row.pattern.programs and row.pattern.matches(given))
    return max(found, key=lambda row: row.tier.rank, default=None)


def _shown(command: Simple) -> str:
    return " ".join(word if DYNAMIC in word else shlex.quote(word) for word in command.words)
