"""The front matter of a published page, adjusted to what a theme does with it."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from html import escape
from typing import Any

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile
from sayso.documents.editing.front_matter import with_keys
from sayso.documents.knowledge.vocabulary import Role, text_of
from sayso.markdown.front_matter import FrontMatter
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import dot_separated
from sayso.publish.site.standing import MEANINGS, marked_title, standing_of
from sayso.publish.site.titles import distinction_of, title_on_site

# These replace a page's own `status`, which may still say "accepted".
STATUSES = {"historical": "History: no longer in force", "draft": "Draft: not yet in force"}

_HISTORICAL_SEARCH_BOOST = 0.01
_PRINTED_AS_HTML = ("title", "description", "author", "subtitle", "revision_date")
_SPECIAL_IN_HTML = re.compile(r'[<>"]')
_ICON_NAME = re.compile(r"[\w-]+(?:/[\w-]+)+")


def theme_overrides(meta: dict[str, Any], role: Role, known_statuses: Collection[str]) -> dict[str, Any]:
    """Return the keys that must change, because a theme prints them unescaped or gives them a meaning of its own."""
    overrides: dict[str, Any] = {}
    for key in _PRINTED_AS_HTML:
        value = str(meta.get(key, ""))
        if _SPECIAL_IN_HTML.search(value):
            overrides[key] = escape(value)
    if role in STATUSES:
        overrides["status"] = role.value
    elif "status" in meta and str(meta["status"]) not in known_statuses:
        overrides["status"] = ""
    if "template" in meta and not str(meta["template"]).endswith(".html"):
        overrides["template"] = "main.html"
    if "icon" in meta and not _ICON_NAME.fullmatch(str(meta["icon"])):
        overrides["icon"] = ""
    if not isinstance(meta.get("hide", []), list | str):
        overrides["hide"] = []
    if role is Role.HISTORICAL:
        search = meta.get("search")
        if not isinstance(search, dict):
            search = {}
        overrides["search"] = search | {"boost": _HISTORICAL_SEARCH_BOOST}
    return overrides


def standing_keys(layout: Layout, path: str, meta: dict[str, Any]) -> dict[str, str]:
    """Return the keys by which a theme shows a document's mark: in the browser's title, the navigation and previews."""
    knowledge = layout.knowledge
    standing = standing_of(knowledge, path)
    if not standing.mark:
        return {}
    meaning = MEANINGS[standing.mark]
    title = text_of(meta.get("title")) or knowledge.documents[path].title

    description = [f"{standing.mark}, {meaning}: {title.rstrip('.')}."]
    for verb, others in (("Replaced", standing.holds_instead), ("Amended", standing.amended_by)):
        if others:
            other = marked_title(title_on_site(layout, others[0]), standing_of(knowledge, others[0]).mark)
            description.append(f"{verb} by {other.rstrip('.')}.")
    description.append(text_of(meta.get("description")))

    keys = {
        "title": marked_title(title + distinction_of(layout, path), standing.mark),
        "description": " ".join(description).strip(),
        # An entry in `nav` that has a title of its own still shows this.
        "subtitle": dot_separated(meaning, text_of(meta.get("subtitle"))),
    }
    if "role" in meta and knowledge.documents[path].declared_role is not standing.role:
        keys["role"] = standing.role.value
    return keys


def yaml_front_matter(source: str, head: FrontMatter, overrides: dict[str, Any]) -> str:
    """Return the front matter with the overrides, as YAML, which every generator reads.

    It stays as it was typed where that is possible.
    """
    if head.syntax == "YAML" and not head.error and head.meta:
        as_typed = TextFile(f"---\n{source[head.start : head.end]}---\n")
        with suppress(SaysoError):
            return with_keys(as_typed, "", overrides, exactly=True).text + "\n"

    meta = head.meta | overrides
    if not meta:
        return ""
    lines = [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in meta.items()]
    return f"---\n{''.join(lines)}---\n\n"
