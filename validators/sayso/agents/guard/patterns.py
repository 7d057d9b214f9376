"""Patterns of commands, such as `git push --force|-f !--dry-run`."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, Self

from sayso.agents.guard.arguments import Arguments

ANY_WORDS, NO_MORE = "...", "$"


class Pattern(NamedTuple):
    programs: list[str]
    words: list[list[str]]  # in order, each with its alternatives
    flags: list[list[str]]
    absent: list[str]

    @classmethod
    def read(cls, text: str) -> Self:
        program, *terms = (term.split("|") for term in text.split())
        absent = [name.removeprefix("!") for term in terms if term[0].startswith("!") for name in term]
        return cls(
            [name_of(name) for name in program],
            [term for term in terms if term[0][:1] not in "-!"],
            [term for term in terms if term[0].startswith("-")],
            absent,
        )

    def matches(self, given: Arguments) -> bool:
        has_flags = all(any(map(given.has, options)) for options in self.flags)
        return has_flags and given.flags.isdisjoint(self.absent) and _leads(self.words, given.words)

    def is_all_of(self, arguments: Sequence[str]) -> bool:
        return len(arguments) == len(self.words) + len(self.flags)


def name_of(program: str) -> str:
    """Without its folder, and without a version as in `python3.12` or `vercel@latest`."""
    return re.sub(
        r"(?i)\.exe$|(?<=.)@[\w.^~-]+$|(?<=^python)[\d.]+$|(?<=^pip)[\d.]+$",
        "",
        program.replace("\\", "/").rpartition("/")[2],
    )


def _leads(wanted: list[list[str]], words: list[tuple[str, bool]]) -> bool:
    if not wanted:
        return True
    if wanted[0] == [NO_MORE]:
        return all(may_be_value for _, may_be_value in words)
    anywhere = wanted[0] == [ANY_WORDS]
    options, *rest = wanted[anywhere:] or [["*"]]
    for at, (word, may_be_value) in enumerate(words):
        if any(fnmatchcase(word, option) for option in options) and _leads(rest, words[at + 1 :]):
            return True
        if not (anywhere or may_be_value):
            break
    return False
