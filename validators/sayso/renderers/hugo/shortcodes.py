"""The shortcodes in a page's text. Hugo runs them before it reads the Markdown, and so in code blocks too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# `{{</* name */>}}` only shows a shortcode.
TAG = re.compile(
    r"\{\{(?P<notation>[<%])(?!/\*)\s*+(?P<closing>/\s*+)?(?P<name>[\w./-]++)"
    r'(?P<arguments>(?:"(?:[^"\\\n]|\\.){0,2000}+"|`[^`]{0,4000}+`|(?![>%]\}\}|\{\{).){0,4000}+)[>%]\}\}',
    re.DOTALL,
)
_ARGUMENT = re.compile(r'(?:(?P<key>[\w-]++)\s*+=\s*+)?(?:"((?:[^"\\]|\\.)*+)"|`([^`]*+)`|([^\s"`]++))')


class Argument(NamedTuple):
    key: str  # its name, or its position from "0"
    value: str
    start: int  # the value's offset in the page


def arguments_of(tag: re.Match[str]) -> dict[str, Argument]:
    """Return the arguments of a match of `TAG`, by their keys."""
    arguments = {}
    for position, match in enumerate(_ARGUMENT.finditer(tag.string, *tag.span("arguments"))):
        key = match["key"] or str(position)
        group = match.lastindex or 0
        arguments[key] = Argument(key=key, value=match[group], start=match.start(group))
    return arguments


def pairs_in(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Yield each opening tag that is closed, with its closing tag."""
    open_tags: dict[str, list[re.Match[str]]] = {}
    for tag in TAG.finditer(text):
        namesakes = open_tags.setdefault(tag["name"], [])
        if tag["closing"] and namesakes:
            yield namesakes.pop(), tag
        elif not tag["closing"] and not tag["arguments"].rstrip().endswith("/"):
            namesakes.append(tag)


def stands_alone(tag: re.Match[str]) -> bool:
    """Return whether nothing but space shares a tag's lines."""
    before = tag.string[max(tag.start() - 80, 0) : tag.start()].rpartition("\n")[2]
    after = tag.string[tag.end() : tag.end() + 80].partition("\n")[0]
    return not before.strip() and not after.strip()
