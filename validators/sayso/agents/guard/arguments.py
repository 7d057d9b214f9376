"""A command's arguments, as options and words."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, Self

# Options that take a value, where mistaking the value for a word or for further options changes the tier.
_VALUED = {
    "git checkout": "-b -B --conflict",
    "git switch": "-c -C",
    "git clean": "-e --exclude",
    "git push": "-o --push-option",
    "git stash": "-m --message",
    "curl": "-A -b -c -d -D -e -F -H -m -o -T -u -w -X --data --data-raw --data-binary --data-urlencode --form "
    "--header --json --max-time --output --request --retry --user --write-out",
    "make": "-C -f --directory --file",
    "rsync": "-e -f --exclude --include",
    "scp": "-i -o -F -J -P",
    "psql": "-c -d -f -h -p -U",
}
_NO_DRY_RUN = ("--dry-run=none", "--dry-run=false")


class Arguments(NamedTuple):
    flags: set[str]
    words: list[tuple[str, bool]]  # each with whether it may be the value of the option before it

    @classmethod
    def of(cls, program: str, arguments: Sequence[str]) -> Self:
        valued = (_VALUED.get(program) or _VALUED.get(" ".join([program, *arguments[:1]]), "")).split()
        found, rest, before = cls(set(), []), iter(arguments), ""
        for word in rest:
            if word == "--":
                found.flags.add(word)
                found.words.extend((operand, False) for operand in rest)
            elif not word.startswith("-") or word == "-":
                found.words.append((word, bool(before)))
                found.flags.update([f"{before}={word}"] * bool(before))
                before = ""
            elif word not in _NO_DRY_RUN:
                options, value = _split(word, valued)
                value = value or (next(rest, "") if options[-1] in valued else "")
                found.flags.update([word, *options], [f"{options[-1]}={value}"] * bool(value))
                if not word.startswith("--"):
                    found.flags.add(f"{word[:2]}={word[2:]}")
                before = "" if value else word
        return found

    @property
    def operands(self) -> list[str]:
        return [word for word, _ in self.words]

    def has(self, flag: str) -> bool:
        """A long option may be cut short."""
        is_short_for = (
            len(given) > 4 and given.startswith("--") and flag.startswith(given) and "=" not in flag
            for given in self.flags
        )
        return (
            flag in self.flags
            or any(is_short_for)
            or ("*" in flag and any(fnmatchcase(given, flag) for given in self.flags))
        )


def _split(word: str, valued: list[str]) -> tuple[list[str], str]:
    """The options in one word, and the value that is joined to the last."""
    name, _, value = word.partition("=")
    if not (cluster := re.match(r"-([A-Za-z]+)", word)):
        return [name], value
    options = [f"-{letter}" for letter in cluster[1]]
    end = next((at for at, option in enumerate(options, 1) if option in valued), None)
    return (options[:end], word[end + 1 :]) if end else ([*options, name], value)
