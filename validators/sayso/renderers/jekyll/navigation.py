"""The links that are values in YAML: menus in `_data`, a theme's `header_pages`, and each page's `redirect_to`."""

import re
from collections.abc import Iterator

from sayso.markdown.page import Link
from sayso.renderers.jekyll import liquid

MENU_FILE = re.compile(r"(?:nav|menu|sidebar|toc|header|footer)[^/]*(?:/[^/]+)?\.ya?ml$", re.IGNORECASE)

_VALUE = r"""["']?(?P<target>[^\s"'#\[{|>&*!][^\s"']*+)["']?[ \t]*+(?: #.*)?"""
_MENU_ENTRY = re.compile(rf"[ \t-]*+(?:url|link|href|path|permalink): ++{_VALUE}")
_ITEM = re.compile(rf" *+- ++{_VALUE}")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//")


def menu_entries(text: str) -> Iterator[Link]:
    """Yield the internal addresses in a data file."""
    for number, line in enumerate(text.split("\n"), 1):
        yield from _internal(_MENU_ENTRY.fullmatch(line), number)


def values_under(key: str, text: str) -> Iterator[Link]:
    """Yield the internal address under a key at the top of some YAML, or each one in a list there."""
    is_under_key = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(f"{key}:"):
            is_under_key = True
            yield from _internal(re.fullmatch(rf"{key}: ++{_VALUE}", line), number)
        elif is_under_key and not line.startswith((" ", "- ", "#")):
            return
        elif is_under_key:
            yield from _internal(_ITEM.fullmatch(line), number)


def _internal(match: re.Match[str] | None, line: int) -> Iterator[Link]:
    if match and not _EXTERNAL.match(match["target"]) and not liquid.is_in(match["target"]):
        yield Link.at("nav", match["target"], line=line, column=match.start("target") + 1)
