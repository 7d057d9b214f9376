"""A document as its page shows it: what holds, who owns it, and what replaced it."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from html import escape
from typing import Any

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile, Unreadable
from sayso.documents.editing.front_matter import with_keys
from sayso.documents.knowledge.vocabulary import Role
from sayso.markdown import front_matter
from sayso.markdown.portable import portable
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import Pen, block, contact, tag, text

# The theme marks a page in the navigation by its `status`.
STATUSES = {"historical": "History: no longer in force", "draft": "Draft: not yet in force"}

_HISTORY_BOOST = 0.01
_PRINTED_AS_HTML = ("title", "description", "author", "subtitle", "revision_date")
_TITLE = re.compile(r"(?:\s*+<!--.*?-->)*+\s*+(?:# [^\n]*|[^\s<][^\n]*\n=+[ \t]*)(?:\n|\Z)", re.DOTALL)


def decorated(layout: Layout, path: str, *, known_statuses: Collection[str] = ("new", "deprecated")) -> str:
    """The whole page, front matter included."""
    try:
        source = layout.with_links_resolved(path, layout.project.read(path))
    except Unreadable as error:
        source = f"The file {text(error.reason)}.\n"
    head = front_matter.read(source)
    body = portable(source[head.body :])
    title = found[0] if (found := _TITLE.match(body)) else ""
    pen, rest = Pen(layout, layout.places[path]), body[len(title) :].strip("\n")
    top = [title.strip("\n"), *_notice(pen, path), *_card("sayso-card", _facts(pen, path))]
    parts = [*top, rest, *_card("sayso-card sayso-footer", _relations(pen, path))]
    keys = _theme_keys(head.meta, layout.knowledge.roles[path], known_statuses)
    name = layout.knowledge.documents[path].title
    # The card would hide a later heading from the navigation, and a theme prints a heading's text unescaped.
    if "title" not in head.meta and (not title or "<" in name or "&lt;" in title):
        keys["title"] = escape(name)
    return _front_matter(source, head, keys) + "\n\n".join(filter(None, parts)) + "\n"


def _notice(pen: Pen, path: str) -> Iterator[str]:
    knowledge = pen.knowledge
    role = knowledge.roles[path]
    if role is Role.HISTORICAL:
        heirs = [heir for heir in knowledge.succession.latest(path) if heir != path]
        current = [heir for heir in heirs if knowledge.is_in_force(heir)]
        instead = f"The current decision is **{pen.links(current)}**." if current else "Nothing current replaces it."
        if heirs and not current:
            instead = f"It was replaced by {pen.links(heirs)}, which is not in force either."
        yield block("sayso-notice sayso-historical", f"**This page is history, and does not hold.**\n\n{instead}")
    elif role is Role.DRAFT:
        topics = knowledge.documents[path].topics
        holding = sorted({source for topic in topics for source in knowledge.sources.get(topic, ())})
        meanwhile = f"\n\nUntil it is accepted, **{pen.links(holding)}** holds." if holding else ""
        yield block("sayso-notice sayso-draft", f"**This page is a draft, and does not hold yet.**{meanwhile}")


def _facts(pen: Pen, path: str) -> Iterator[tuple[str, str]]:
    knowledge = pen.knowledge
    document, role, owner = knowledge.documents[path], knowledge.roles[path], knowledge.owner_of(path)
    if role is Role.REFERENCE and not (document.declared or owner or document.scope):
        return
    yield "Role", f'<span class="sayso-role sayso-{role}">{role}</span>'
    if role is Role.OWNER and owner:
        yield "Contact", contact(owner)
        yield "Part of", (above := document.text("parent")) and pen.owner(knowledge.owner_named(above))
        yield "Owns", pen.documents_of(owner, "These documents")
    elif owner:
        yield "Owner", " · ".join(filter(None, (pen.owner(owner), contact(owner) if owner.contact != owner.id else "")))
    yield "Topics", " ".join(map(tag, document.topics))
    yield (
        "Review by",
        text(document.text("review_by")) + ' <span class="sayso-overdue">overdue</span>' * knowledge.is_overdue(path),
    )
    yield "Replaces", pen.links(knowledge.succession.predecessors.get(path, ()))
    yield "Governs" if knowledge.is_in_force(path) else "Scope", " ".join(map(tag, document.scope))
    sources = ((topic, knowledge.sources.get(topic)) for topic in document.consumes)
    yield "Relies on", ", ".join(pen.link(found[0]) if found else tag(topic) for topic, found in sources)


def _relations(pen: Pen, path: str) -> Iterator[tuple[str, str]]:
    knowledge = pen.knowledge
    topics = knowledge.documents[path].topics if knowledge.roles[path] is Role.CANONICAL else ()
    yield (
        "Consumed by",
        pen.links(sorted({user for topic in topics for user in knowledge.direct_consumers.get(topic, ())})),
    )
    yield "Linked from", pen.links(pen.layout.linked_from.get(path, ()))


def _card(kind: str, facts: Iterator[tuple[str, str]]) -> Iterator[str]:
    if rows := [f"- **{label}** {value}" for label, value in facts if value]:
        yield block(kind, "\n".join(rows))


def _theme_keys(meta: dict[str, Any], role: Role, known_statuses: Collection[str]) -> dict[str, Any]:
    """The keys that must change, because a theme prints them unescaped or gives them a meaning of its own."""
    keys: dict[str, Any] = {
        key: escape(str(meta[key])) for key in _PRINTED_AS_HTML if re.search(r'[<>"]', str(meta.get(key, "")))
    }
    if role in STATUSES or ("status" in meta and str(meta["status"]) not in known_statuses):
        keys["status"] = role.value if role in STATUSES else ""
    if "template" in meta and not str(meta["template"]).endswith(".html"):
        keys["template"] = "main.html"
    if "icon" in meta and not re.fullmatch(r"[\w-]+(?:/[\w-]+)+", str(meta["icon"])):
        keys["icon"] = ""
    if not isinstance(meta.get("hide", []), list | str):
        keys["hide"] = []
    if role is Role.HISTORICAL:
        keys["search"] = (meta["search"] if isinstance(meta.get("search"), dict) else {}) | {"boost": _HISTORY_BOOST}
    return keys


def _front_matter(source: str, head: front_matter.FrontMatter, keys: dict[str, Any]) -> str:
    """Always YAML, which every generator reads. It stays as it was typed where it can."""
    if head.syntax == "YAML" and not head.error and head.meta:
        with suppress(SaysoError):
            edited = with_keys(TextFile(f"---\n{source[head.start : head.end]}---\n"), "", keys, exactly=True)
            return f"{edited.text}\n"
    lines = (
        f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in (head.meta | keys).items()
    )
    return f"---\n{''.join(lines)}---\n\n" if head.meta or keys else ""
