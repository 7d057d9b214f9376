"""The three ways in which a MkDocs page includes a file: snippets, markdown-include and include-markdown."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso.markdown.page import Include
from sayso.renderers.patterns import includes_in, place_of

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# The forms of an include.
SNIPPET = "snippet"  # --8<-- "path"
BRACED = "braced"  # {!path!}
TAG = "tag"  # {% include "path" %}
REBASING_TAG = "rebasing-tag"  # {% include-markdown "path" %}, which makes the links start at the included file

_SNIPPET = re.compile(
    r"^[ \t]*+-++8<-++"
    r"""(?:[ \t]+(?P<quote>["'])(?P<name>.+)(?P=quote)"""  # one name on the same line,
    r"|\n(?P<block>(?:.*\n){0,200}?)[ \t]*+-++8<-++)$",  # or a name on each line up to the next marker
    re.MULTILINE,
)
# `file.md`, `file.md:3:9,12:` or `file.md:section`
_SNIPPET_NAME = re.compile(r"(?P<path>.*?)(?::(?P<part>[-\d:,]{0,200}|[a-z][\w-]{0,200}))?", re.IGNORECASE)
_BRACED = re.compile(r"\{![ \t]*+(?P<target>[^\n]{1,300}?)[ \t]{0,20}!(?:lines=(?P<part>[\d -]{1,200}))?\}")
_QUOTED = r""""(?:\\"|[^"]){1,1000}+"|'(?:\\'|[^']){1,1000}+'"""
_ARGUMENT = re.compile(rf"(?<![\w-])(?P<name>[\w-]++)=(?P<value>{_QUOTED}|\w++)")
_ESCAPES = {r"\n": "\n", r"\t": "\t", r"\"": '"', r"\'": "'", "\\\\": "\\"}


class IncludeTags(NamedTuple):
    """How one site has set up the plugin include-markdown."""

    opening: str
    closing: str
    plain_name: str
    markdown_name: str
    rebases: bool
    start: str
    end: str


class TagArguments(NamedTuple):
    """What a tag says beyond its path. As JSON, this is the `part` of its include."""

    start: str = ""
    end: str = ""
    exclude: str = ""

    @classmethod
    def of(cls, include: Include) -> "TagArguments":
        return cls(*json.loads(include.part or "[]"))


def include_tags(options: Mapping[str, Any]) -> IncludeTags:
    """Return the set-up that the plugin's options describe."""
    from sayso.renderers.mkdocs.settings import is_on, table, text_of

    names = table(options.get("directives"))
    return IncludeTags(
        opening=text_of(options.get("opening_tag"), "{%"),
        closing=text_of(options.get("closing_tag"), "%}"),
        plain_name=text_of(names.get("include"), "include"),
        markdown_name=text_of(names.get("include-markdown"), "include-markdown"),
        rebases=is_on(options.get("rewrite_relative_urls"), default=True),
        start=text_of(options.get("start")),
        end=text_of(options.get("end")),
    )


def snippets(scan: "Scan") -> Iterator[Include]:
    """Yield each snippet. Its target is the whole name, with the lines or the section that it selects."""
    for match, marker_line in scan.matches(_SNIPPET):
        group = "name" if match["name"] else "block"
        first_line, first_column = place_of(match, marker_line, group)
        for line, written in enumerate(match[group].split("\n"), first_line):
            name = written.strip()
            if name and not name.startswith(";"):  # a semicolon turns a snippet off
                _, part = split_snippet_name(name)
                column = first_column + written.index(name)
                in_code = scan.in_code(marker_line)
                yield Include(target=name, line=line, in_code=in_code, column=column, form=SNIPPET, part=part)


def split_snippet_name(name: str) -> tuple[str, str]:
    """Return the path in a snippet's name, and the lines or the section that it selects."""
    match = _SNIPPET_NAME.fullmatch(name)
    if not match:
        return name, ""
    return match["path"], match["part"] or ""


def markdown_includes(scan: "Scan") -> Iterator[Include]:
    """Yield each `{!path!}`."""
    for include in includes_in(scan, _BRACED):
        yield include._replace(form=BRACED)


def tagged_includes(scan: "Scan", tags: IncludeTags) -> Iterator[Include]:
    """Yield each tag of the plugin include-markdown."""
    for match, tag_line in scan.matches(_tag_pattern(tags)):
        arguments = {found["name"]: _unquoted(found["value"]) for found in _ARGUMENT.finditer(match["arguments"])}
        rebases = arguments.get("rewrite-relative-urls", str(tags.rebases).lower()) == "true"
        selection = TagArguments(
            start=arguments.get("start", tags.start),
            end=arguments.get("end", tags.end),
            exclude=arguments.get("exclude", ""),
        )
        line, column = place_of(match, tag_line)
        yield Include(
            target=match["target"],
            line=line,
            in_code=scan.in_code(tag_line),
            column=column,
            form=REBASING_TAG if rebases and match["name"] == tags.markdown_name else TAG,
            part=json.dumps(selection) if any(selection) else "",
        )


def _tag_pattern(tags: IncludeTags) -> re.Pattern[str]:
    names = f"{re.escape(tags.markdown_name)}|{re.escape(tags.plain_name)}"
    return re.compile(
        rf"{re.escape(tags.opening)}\s*+(?P<name>{names})\s++"
        r"""(?P<quote>["'])(?P<target>(?:(?!(?P=quote)).){1,500}+)(?P=quote)"""
        rf"(?P<arguments>(?s:.){{0,2000}}?){re.escape(tags.closing)}"
    )


def _unquoted(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), value[1:-1])
