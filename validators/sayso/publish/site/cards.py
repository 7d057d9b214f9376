"""The cards at the top and at the foot of a document's page."""

from sayso.documents.knowledge.base import KnowledgeBase, Owner
from sayso.documents.knowledge.grounds import Ground, grounds_of
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import (
    LinkWriter,
    aside,
    bullet_list,
    contact_link,
    dot_separated,
    escaped,
    inline_code,
    role_badge,
)
from sayso.publish.site.origins import links_with_places, place_of, quotation_of
from sayso.publish.site.pages import Addition, Block
from sayso.publish.site.standing import rivals_of


def facts_card(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> Block:
    """Return the card at the top of a page. A plain reference page has none."""
    document = knowledge.documents[path]
    grounds = grounds_of(knowledge, path)
    changes = _changes(knowledge, path, grounds, link)
    has_facts = document.declared_role or knowledge.owner_of(path) or document.scope or any(changes.values())
    if knowledge.roles[path] is Role.REFERENCE and not has_facts:
        return ""

    facts = {"Role": _role(knowledge, path), "Inferred from": _origin_of_role(path, grounds, link)}
    facts |= changes | _ownership(knowledge, path, link)
    facts["Topics"] = " ".join(map(inline_code, document.topics))
    facts["Review by"] = escaped(document.text("review_by"))
    scope_label = "Governs" if knowledge.is_in_force(path) else "Scope"
    facts[scope_label] = " ".join(map(inline_code, document.scope))
    facts["Relies on"] = ", ".join(_source_of(knowledge, topic, link) for topic in document.consumes)
    return _card("sayso-card", facts)


def relations_card(layout: Layout, path: str, link: LinkWriter) -> Block:
    """Return the card at the foot of a page, which names the pages that link to it."""
    relations = {"Linked from": link.to_documents(layout.linked_from.get(path, ()))}
    return _card("sayso-card sayso-footer", relations)


def _role(knowledge: KnowledgeBase, path: str) -> str:
    """Return the role, with all that speaks against it."""
    doubts = {}
    if rivals_of(knowledge, path):
        doubts["contested"] = "contested"
    if knowledge.is_in_force(path) and path in knowledge.amendments.amended_by:
        doubts["amended"] = "amended"
    if knowledge.is_in_force(path) and path in knowledge.amendments.signs:
        doubts["sign"] = "may be changed"
    if knowledge.is_overdue(path):
        doubts["overdue"] = "review overdue"
    badges = [f'<span class="sayso-doubt sayso-{kind}">{words}</span>' for kind, words in doubts.items()]
    return " ".join([role_badge(knowledge.roles[path]), *badges])


def _origin_of_role(path: str, grounds: list[Ground], link: LinkWriter) -> str:
    """Return where the role was read, or "" if it is declared."""
    ground = next((ground for ground in grounds if ground.kind == "role"), None)
    if ground is None:
        return ""
    if ground.line is None or not link.is_on_site(ground.file):
        return place_of(ground, path)
    return f"{quotation_of(ground)}, on {place_of(ground, path)}"


def _changes(knowledge: KnowledgeBase, path: str, grounds: list[Ground], link: LinkWriter) -> dict[str, str]:
    """Return the rows on what a document replaces and amends, and on what did so to it."""
    successors = knowledge.succession.successors.get(path, [])
    is_inferred = any(ground.kind == "superseded_by" for ground in grounds)
    if successors == knowledge.succession.latest(path) and not is_inferred:
        successors = []  # the notice says it all
    amendments = knowledge.amendments.amended_by.get(path, [])
    if knowledge.is_in_force(path):
        amendments = []  # they have a notice
    return {
        "Replaced by": links_with_places(link, path, successors, grounds),
        "Amended by": links_with_places(link, path, amendments, grounds),
        "Replaces": links_with_places(link, path, knowledge.succession.predecessors.get(path, []), grounds),
        "Amends": link.to_documents(knowledge.amendments.amends.get(path, ())),
    }


def _ownership(knowledge: KnowledgeBase, path: str, link: LinkWriter) -> dict[str, str]:
    owner = knowledge.owner_of(path)
    if owner is None:
        return {}
    if knowledge.roles[path] is not Role.OWNER:
        return {"Owner": dot_separated(link.to_owner(owner), _contact_besides_name(knowledge, owner, link))}

    rows = {"Contact": _contact(owner)}
    parent = knowledge.documents[path].text("parent")
    if parent:
        rows["Part of"] = link.to_owner(knowledge.owner_named(parent))
    rows["Owns"] = link.to_documents_of(owner, "These documents")
    return rows


def _contact_besides_name(knowledge: KnowledgeBase, owner: Owner, link: LinkWriter) -> str:
    """Return the contact without the owner's name, which is its first handle if the owner comes from CODEOWNERS."""
    name = _name_of(knowledge, owner, link)
    if owner.contact == name:
        return ""
    if owner.contact.startswith(f"{name} @"):
        return escaped(owner.contact.removeprefix(name))
    return _contact(owner)


def _name_of(knowledge: KnowledgeBase, owner: Owner, link: LinkWriter) -> str:
    if owner.path and link.is_on_site(owner.path):
        return knowledge.documents[owner.path].title
    return owner.id


def _contact(owner: Owner) -> str:
    return contact_link(owner) or aside("no contact is given")


def _source_of(knowledge: KnowledgeBase, topic: str, link: LinkWriter) -> str:
    """Return links to a topic's sources, or the topic itself if this project has none."""
    return link.to_documents(knowledge.sources.get(topic, ())) or inline_code(topic)


def _card(css_classes: str, rows: dict[str, str]) -> Block:
    """Return a card with the rows that have a value, or "" if none has."""
    items = [f"**{label}** {value}" for label, value in rows.items() if value]
    if not items:
        return ""
    return Addition(css_classes, bullet_list(items))
