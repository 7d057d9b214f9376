"""The links in a Starlight site's configuration: the sidebar, and the destinations of redirects."""

from collections.abc import Iterator
from typing import Literal

from sayso.renderers.javascript import Code, Value, within
from sayso.renderers.javascript_tokens import Located
from sayso.renderers.scripts import Scripts
from sayso.renderers.starlight.additions import destination
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import NavigationEntry

EntryForm = Literal["sidebar", "directory", "redirect"]


def navigation_entries(scripts: Scripts, starlight: dict[str, Value], redirects: Value) -> Iterator[NavigationEntry]:
    """Yield the links in the sidebars and the redirects. The `label` of each is its `EntryForm`."""
    found = list(_in_sidebar(starlight.get("sidebar")))
    for plugin in within(starlight.get("plugins")):
        if isinstance(plugin, Code) and "topics" in plugin.callee.lower() and plugin.values:
            found += _in_sidebar(plugin.values[0])
    if isinstance(redirects, dict):
        destinations = [destination(redirect) or "" for redirect in redirects.values()]
        found += [("redirect", to) for to in destinations if to.startswith("/") and "[" not in to]

    for form, text in found:
        if isinstance(text, Located) and text and not is_external(text):
            file = scripts.file_of(text)
            if file:
                yield NavigationEntry(file=file, link=text.as_link()._replace(label=form))


def _in_sidebar(items: Value) -> Iterator[tuple[EntryForm, Value]]:
    """Yield the targets of a list of items. Of a function that makes an item, only the `items` that it is given."""
    pending = [items]
    seen = set()
    while pending:
        items = pending.pop()
        if not isinstance(items, list) or id(items) in seen:
            continue
        seen.add(id(items))
        for item in items:
            if isinstance(item, Code):
                pending += [value.get("items") for value in item.values if isinstance(value, dict)]
            elif isinstance(item, dict):
                pending.append(item.get("items"))
                yield "sidebar", item.get("slug") or item.get("link")
                generated = item.get("autogenerate")
                if isinstance(generated, dict):
                    yield "directory", generated.get("directory")
            else:
                yield "sidebar", item
