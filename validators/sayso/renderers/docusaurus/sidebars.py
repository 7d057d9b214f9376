"""The docs that a Docusaurus sidebar file names by their ids."""

from collections.abc import Iterator

from sayso.markdown.page import Link
from sayso.renderers.javascript import Script, Value
from sayso.renderers.javascript_tokens import Located


def doc_ids(file: str, text: str) -> list[Link]:
    """Return each id that stands there as a literal. Raises `Unreadable`."""
    script = Script(text)
    sidebars = script.json if file.endswith(".json") else script.exported
    return list(dict.fromkeys(_ids_in(sidebars, seen=set())))


def _ids_in(item: Value, seen: set[int]) -> Iterator[Link]:
    if id(item) in seen:
        return
    seen.add(id(item))
    parts: list[Value] = []
    if isinstance(item, Located):
        yield item.as_link()
    elif isinstance(item, list):
        parts = item
    elif isinstance(item, dict) and item.get("type") in ("doc", "ref"):
        parts = [item.get("id")]
    elif isinstance(item, dict) and "type" in item:
        parts = [item.get("link"), item.get("items")]
    elif isinstance(item, dict):  # each key is the name of a sidebar, or the label of a category
        parts = [value for value in item.values() if not isinstance(value, str)]
    for part in parts:
        yield from _ids_in(part, seen)
