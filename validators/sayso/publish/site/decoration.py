"""Adding to a document what its page shows: whether it holds, who owns it, and what replaced it."""

import re
from collections.abc import Collection
from html import escape

from sayso.base.files import Unreadable
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.markdown import front_matter
from sayso.markdown.portable import make_portable
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import (
    LinkWriter,
    bullet_list,
    contact_link,
    dot_separated,
    escaped,
    inline_code,
    role_badge,
)
from sayso.publish.site.pages import Addition, Block, SitePage
from sayso.publish.site.theme_keys import theme_overrides, yaml_front_matter

_OPENING_HEADING = re.compile(
    r"""
    (?:\s*+<!--.*?-->)*+ \s*+     # comments before it
    (?:
        \#[ ][^\n]*               # a heading with a hash
      | [^\s<][^\n]*\n=+[ \t]*    # or an underlined one
    )
    (?:\n|\Z)
    """,
    re.DOTALL | re.VERBOSE,
)


def decorated_page(layout: Layout, path: str, known_statuses: Collection[str]) -> SitePage:
    """Return a document's page."""
    try:
        source = layout.with_links_resolved(path, layout.project.read(path))
    except Unreadable as error:
        source = f"The file {escaped(error.reason)}.\n"
    head = front_matter.read(source)
    heading, rest = _split_heading(make_portable(source[head.body_start :]))

    knowledge = layout.knowledge
    link = LinkWriter(layout, layout.places[path])
    blocks = [
        heading.strip("\n"),
        _notice(knowledge, path, link),
        _card("sayso-card", _facts(knowledge, path, link)),
        rest.strip("\n"),
        _card("sayso-card sayso-footer", _relations(layout, path, link)),
    ]

    overrides = theme_overrides(head.meta, knowledge.roles[path], known_statuses)
    title = knowledge.documents[path].title
    # The card would hide a later heading from the navigation, and a theme prints a heading's text unescaped.
    needs_title_key = not heading or "<" in title or "&lt;" in heading
    if needs_title_key and "title" not in head.meta:
        overrides["title"] = escape(title)
    return SitePage(front_matter=yaml_front_matter(source, head, overrides), blocks=blocks)


def _split_heading(body: str) -> tuple[str, str]:
    """Return the main heading, if the text opens with one, and the rest."""
    match = _OPENING_HEADING.match(body)
    if not match:
        return "", body
    return match[0], body[match.end() :]


def _notice(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Block:
    """Return the warning for a page that is not in force, or "" for any other."""
    role = knowledge.roles[path]
    if role is Role.HISTORICAL:
        return Addition("sayso-notice sayso-historical", _historical_notice(knowledge, path, link))
    if role is Role.DRAFT:
        return Addition("sayso-notice sayso-draft", _draft_notice(knowledge, path, link))
    return ""


def _historical_notice(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> str:
    successors = [latest for latest in knowledge.succession.latest(path) if latest != path]
    current = [successor for successor in successors if knowledge.is_in_force(successor)]
    if current:
        instead = f"The current decision is **{link.to_documents(current)}**."
    elif successors:
        instead = f"It was replaced by {link.to_documents(successors)}, which is not in force either."
    else:
        instead = "Nothing current replaces it."
    return f"**This page is history, and does not hold.**\n\n{instead}"


def _draft_notice(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> str:
    sources: set[str] = set()
    for topic in knowledge.documents[path].topics:
        sources.update(knowledge.sources.get(topic, ()))
    notice = "**This page is a draft, and does not hold yet.**"
    if sources:
        notice += f"\n\nUntil it is accepted, **{link.to_documents(sorted(sources))}** holds."
    return notice


def _facts(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> dict[str, str]:
    """Return the rows of the card at the top of a page, by label. A plain reference page has none."""
    document = knowledge.documents[path]
    role = knowledge.roles[path]
    owner = knowledge.owner_of(path)
    if role is Role.REFERENCE and not (document.declared_role or owner or document.scope):
        return {}

    facts = {"Role": role_badge(role)}
    if owner and role is Role.OWNER:
        facts["Contact"] = contact_link(owner)
        parent = document.text("parent")
        if parent:
            facts["Part of"] = link.to_owner(knowledge.owner_named(parent))
        facts["Owns"] = link.to_documents_of(owner, "These documents")
    elif owner:
        contact = contact_link(owner) if owner.contact != owner.id else ""
        facts["Owner"] = dot_separated(link.to_owner(owner), contact)
    facts["Topics"] = " ".join(map(inline_code, document.topics))
    facts["Review by"] = escaped(document.text("review_by"))
    if knowledge.is_overdue(path):
        facts["Review by"] += ' <span class="sayso-overdue">overdue</span>'
    facts["Replaces"] = link.to_documents(knowledge.succession.predecessors.get(path, ()))
    scope_label = "Governs" if knowledge.is_in_force(path) else "Scope"
    facts[scope_label] = " ".join(map(inline_code, document.scope))
    facts["Relies on"] = ", ".join(_source_of(knowledge, topic, link) for topic in document.consumes)
    return facts


def _source_of(knowledge: KnowledgeBase, topic: str, link: LinkWriter) -> str:
    """Return a link to a topic's source, or the topic itself if this project has no source for it."""
    sources = knowledge.sources.get(topic)
    if not sources:
        return inline_code(topic)
    return link.to_document(sources[0])


def _relations(layout: Layout, path: str, link: LinkWriter) -> dict[str, str]:
    """Return the rows of the card at the foot of a page, by label."""
    knowledge = layout.knowledge
    consumers: set[str] = set()
    if knowledge.roles[path] is Role.CANONICAL:
        for topic in knowledge.documents[path].topics:
            consumers.update(knowledge.direct_consumers.get(topic, ()))
    return {
        "Consumed by": link.to_documents(sorted(consumers)),
        "Linked from": link.to_documents(layout.linked_from.get(path, ())),
    }


def _card(css_classes: str, rows: dict[str, str]) -> Block:
    """Return a card with the rows that have a value, or "" if none has."""
    items = [f"**{label}** {value}" for label, value in rows.items() if value]
    if not items:
        return ""
    return Addition(css_classes, bullet_list(items))
