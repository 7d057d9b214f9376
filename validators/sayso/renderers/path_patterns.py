"""Paths with parameters, such as `/blog/:slug*`, as Express and the generators that follow it write them."""

import re
from itertools import count
from typing import NamedTuple

_PARAMETER = re.compile(
    r"(?P<slash>/)?(?:"
    r":(?P<name>[A-Za-z_]\w*)(?:\((?P<allowed>[^()]*)\))?(?P<repeat>[*+?])?"
    r"|\((?P<unnamed>[^()]*)\)"
    r"|\*)"
)
_SEGMENT = "[^/]+"
_WILDCARDS = (".*", ".+")
_CHOICE_OF_WORDS = re.compile(r"[\w|/-]+")
_OTHER_SYNTAX = re.compile(r"[(){}^\\]")
# With these limits, matching takes no time whatever the pattern and the path.
_MAX_WILDCARDS = 2
_MAX_PARAMETERS = 6
_MAX_PATH_LENGTH = 500


class PathRule(NamedTuple):
    """A pattern of paths, and what each path that fits it becomes."""

    source: re.Pattern[str]
    names: tuple[str, ...]  # of its groups; those without a name are numbered
    destination: str

    def apply(self, path: str) -> str | None:
        """Return what a path becomes, or None if it does not fit."""
        match = self.source.fullmatch(path) if len(path) <= _MAX_PATH_LENGTH else None
        if match is None:
            return None
        values = dict(zip(self.names, match.groups(), strict=True))
        numbers = count()

        def fill(parameter: re.Match[str]) -> str:
            value = values.get(parameter["name"] or str(next(numbers)))
            return (parameter["slash"] or "") + value if value else ""

        return _PARAMETER.sub(fill, self.destination)


def path_rule(source: str, destination: str) -> PathRule | None:
    """Return the rule that two patterns make, or None if the source has more of a regular expression than is usual."""
    expression = ""
    names = []
    numbers = count()
    end = 0
    for parameter in _PARAMETER.finditer(source):
        literal = source[end : parameter.start()]
        group = _group(parameter)
        shares_a_segment = end > 0 and "/" not in literal and not parameter["slash"]
        if group is None or shares_a_segment:
            return None
        expression += re.escape(literal) + group
        names.append(parameter["name"] or str(next(numbers)))
        end = parameter.end()
    wildcards = sum(expression.count(f"({wildcard})") for wildcard in _WILDCARDS)
    if wildcards > _MAX_WILDCARDS or len(names) > _MAX_PARAMETERS or _OTHER_SYNTAX.search(_PARAMETER.sub("", source)):
        return None
    return PathRule(
        source=re.compile(expression + re.escape(source[end:])), names=tuple(names), destination=destination
    )


def _group(parameter: re.Match[str]) -> str | None:
    """Return the regular expression for a parameter and the slash before it."""
    allowed = parameter["allowed"] or parameter["unnamed"]
    if parameter["repeat"] in ("*", "+"):
        allowed = ".+"
    elif not allowed:
        allowed = _SEGMENT if parameter["name"] else ".*"
    if allowed not in (_SEGMENT, *_WILDCARDS) and not _CHOICE_OF_WORDS.fullmatch(allowed):
        return None
    group = f"{parameter['slash'] or ''}({allowed})"
    return f"(?:{group})?" if parameter["repeat"] in ("*", "?") else group
