"""The links in a theme's `nav` and `sidebar`, and those that a page's front matter gives to the theme."""

import re
from collections.abc import Iterator

from sayso.markdown.page import Link, LinkKind, Page
from sayso.renderers.javascript import Code, Value, within
from sayso.renderers.javascript_tokens import Located
from sayso.renderers.scripts import Scripts
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import NavigationEntry

UNKNOWN_BASE = "?"

_FRONT_MATTER_KEYS: dict[LinkKind, re.Pattern[str]] = {
    "route": re.compile(r"(?:hero/actions/\d+|features/\d+|prev|next)/link"),
    "src": re.compile(r"hero/image|(?:hero/image|features/\d+/icon)/(?:src|light|dark)"),
}


def navigation_entries(config: Value, scripts: Scripts) -> list[NavigationEntry]:
    """Return the entries of every `nav` and `sidebar` in a configuration, those of its locales included.

    A link's `label` is the `base` that the sidebar puts before it.
    """
    entries = []
    for holder in within(config):
        if not isinstance(holder, dict):
            continue
        for text, base in _links_in([holder.get("nav"), holder.get("sidebar")]):
            file = scripts.file_of(text)
            if file and text and not is_external(text) and not is_external(base):
                entries.append(NavigationEntry(file=file, link=text.as_link()._replace(label=base)))
    return list(dict.fromkeys(entries))


def _links_in(menus: Value) -> Iterator[tuple[Located, str]]:
    """Yield each `link` with its base."""
    pending = [(menus, "")]
    seen = set()  # a name that is used twice stands for the same object
    while pending:
        value, base = pending.pop()
        if (id(value), base) in seen:
            continue
        seen.add((id(value), base))
        if isinstance(value, Code):
            if _is_call(value) or any(map(_is_call, value.values)):  # it may put anything before a link
                base = UNKNOWN_BASE
            pending += [(item, base) for item in reversed(value.values)]
        elif isinstance(value, list):
            pending += [(item, base) for item in reversed(value)]
        elif isinstance(value, dict):
            own_base = value.get("base")
            if own_base:
                base = str(own_base) if isinstance(own_base, str) else UNKNOWN_BASE
            link = value.get("link")
            if isinstance(link, Located):
                yield link, base
            pending += [(item, base) for item in reversed(value.values())]


def _is_call(value: Value) -> bool:
    return isinstance(value, Code) and bool(value.callee and value.values)


def front_matter_links(page: Page, lines: list[str]) -> Iterator[Link]:
    """Yield the links of a home page's hero and features, and those to the previous and the next page."""
    for path, line in page.meta_lines.items():
        for kind, keys in _FRONT_MATTER_KEYS.items():
            if not keys.fullmatch(path):
                continue
            target = page.meta_at(path)
            if not isinstance(target, str) or not target or is_external(target):
                continue
            text = lines[line - 1]
            key_end = text.find(f"{path.rpartition('/')[2]}:")
            column = text.find(target, text.find(":", max(key_end, 0))) + 1
            if column:
                yield Link.at(kind, target, line=line, column=column)
