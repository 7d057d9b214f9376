"""Liquid, which runs before Markdown: its tags, and the addresses that it puts together. Nothing is run."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

# Each stands for one character of Liquid in a prepared text: of what writes something unknown, or nothing at all.
OUTPUT = "\ue001"
SILENCE = "\ue002"
BADGE = "\ue003"  # ends the anchor of a heading that ends in an include
INCLUDE_TAGS = ("include", "include_cached", "include_relative")
FILE_TAGS = ("link", "post_url")

_TAG_OR_OUTPUT = re.compile(r"\{%-?\s*+(?P<name>\w*+)(?:[^{%]|%(?!\})|\{(?!%))*+%\}|\{\{[^{}]*+\}\}")
_BLOCK_ENDS = {name: re.compile(rf"\{{%-?\s*+end{name}\s*+-?%\}}") for name in ("raw", "comment", "highlight")}
_ARGUMENT = re.compile(r"""\{%-?\s*+\w++\s++["']?(?P<path>(?:[^\s"'%]|%(?!\}))+?)(?:["'\s]|-?%\})""")

_HOST = r"(?P<host>\{\{-? *site\.url *-?\}\})?"
# Jekyll's own names for the top of the site, and those that widely copied templates assign.
_NAMES_OF_THE_TOP = r"site\.(?:baseurl|github\.url|github\.baseurl)|base_path|relative_root_path|page\.root"
_BASE = rf"(?P<base>\{{\{{-? *(?:{_NAMES_OF_THE_TOP}) *-?\}}\}})?"
_FRAGMENT = r"/?(?P<fragment>#[^{}]*)?"
_URL_FILTERS = r"(?:\| *+(?:relative_url|absolute_url|prepend: *+site\.(?:baseurl|url|github\.url)) *+)+"
_TO_A_FILE = re.compile(
    rf"{_HOST}{_BASE}/?\{{%-? *+(?P<form>link|post_url) ++(?P<path>[^{{}}%]*?[^\s{{}}%]) *+-?%\}}{_FRAGMENT}"
)
_QUOTED_PATH = r"""["'](?P<path>[^"'{}]*[^"'{} ]) *+["']"""  # the filters drop the spaces at its end
_THROUGH_A_FILTER = re.compile(
    rf"""{_HOST}\{{\{{-? *+{_QUOTED_PATH} *+{_URL_FILTERS}-?\}}\}}(?P<fragment>#[^{{}}]*)?"""
)
_AFTER_A_PREFIX = re.compile(rf"{_HOST}{_BASE}(?P<path>/[^{{}}]*)")
_VARIABLE = re.compile(r"\{\{-? *+(?P<name>[\w.-]+?) *+-?\}\}")


class Tag(NamedTuple):
    """A tag or an output. A comment and a highlighted block each count as one tag, with all that they hold."""

    name: str  # "" for an output
    start: int
    text: str

    @property
    def argument(self) -> re.Match[str] | None:
        """The first argument, as the group `path`."""
        return _ARGUMENT.match(self.text)


class Address(NamedTuple):
    """The literal path in a target that Liquid puts together."""

    form: str  # "link" or "post_url" for a file, "route" from the top of the site, or "host" from that of the host
    path: str
    offset: int  # in the target
    fragment: str  # one that follows the Liquid


class Places:
    """Turns offsets into one text into lines and columns."""

    def __init__(self, text: str) -> None:
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def of(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def tags(text: str) -> Iterator[Tag]:
    """Yield the Liquid of a text. What is between `raw` and `endraw` is none."""
    position = 0
    while match := _TAG_OR_OUTPUT.search(text, position):
        name = match["name"] or ""
        position = match.end()
        if name not in _BLOCK_ENDS:
            yield Tag(name=name, start=match.start(), text=match[0])
            continue
        end = _BLOCK_ENDS[name].search(text, position)
        if end is None:
            return  # the build fails here
        position = end.end()
        if name == "raw":
            yield Tag(name=name, start=match.start(), text=match[0])
            yield Tag(name="endraw", start=end.start(), text=end[0])
        else:
            yield Tag(name=name, start=match.start(), text=text[match.start() : position])


def masked(text: str) -> str:
    """Return a text with stand-ins for its Liquid. Each character keeps its distance from the end of its line."""
    pieces = []
    position = 0
    for tag in tags(text):
        filler = OUTPUT if tag.name in ("", *FILE_TAGS) else SILENCE
        pieces.append(text[position : tag.start])
        pieces.append("\n".join(filler * len(line) for line in tag.text.split("\n")))
        position = tag.start + len(tag.text)
    pieces.append(text[position:])
    return "\n".join(map(_without_outer_silence, "".join(pieces).split("\n")))


def is_in(text: str) -> bool:
    return "{{" in text or "{%" in text


def address_in(target: str) -> Address | None:
    """Return the one literal path of a target, if all that Liquid does is to look it up or put the site before it."""
    match = _TO_A_FILE.fullmatch(target) or _THROUGH_A_FILTER.fullmatch(target) or _AFTER_A_PREFIX.fullmatch(target)
    if match is None:
        return None
    groups = match.groupdict()
    form = groups.get("form") or "route"
    if match.re is _AFTER_A_PREFIX and not match["base"]:
        form = "host"
    return Address(form=form, path=match["path"], offset=match.start("path"), fragment=groups.get("fragment") or "")


def with_variables(text: str, variables: Mapping[str, Any]) -> str:
    """Return a text in which each output that only names a known text or number is replaced by that."""

    def value_of(match: re.Match[str]) -> str:
        value: object = variables
        for key in match["name"].split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return str(value) if type(value) in (str, int, float) else match[0]

    return _VARIABLE.sub(value_of, text)


def _without_outer_silence(line: str) -> str:
    """A tag that writes nothing must not keep a line from being blank, a heading or a fence."""
    if SILENCE not in line:
        return line
    content = line.strip(f" \t{SILENCE}")
    if not content:
        return ""
    start = line.index(content)
    return line[:start].replace(SILENCE, "") + content + " " * (len(line) - start - len(content))
