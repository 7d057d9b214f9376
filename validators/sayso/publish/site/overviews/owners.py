"""The page that lists each owner's documents."""

from collections.abc import Iterator

from sayso.base.wording import counted
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import (
    OWNERS_PAGE,
    LinkWriter,
    bullet_list,
    contact_link,
    dot_separated,
    escaped,
    owner_anchor,
    role_badge,
)
from sayso.publish.site.pages import Block


def owners_blocks(layout: Layout) -> Iterator[Block]:
    knowledge = layout.knowledge
    owned: dict[Owner | None, list[str]] = {knowledge.owner_of(path): [] for path in layout.pages_with_role(Role.OWNER)}
    for path in layout.pages_with_role(Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL):
        owner = knowledge.owner_of(path)
        if owner:
            owned.setdefault(owner, []).append(path)

    yield "# Owners"
    if not owned:
        yield "No document names an owner yet."
        return
    yield "Whom to ask for a change, and what each owns."
    owners = [owner for owner in owned if owner]
    for owner in sorted(owners, key=lambda owner: owner.id.lower()):
        yield from _owner_section(layout, owner, owned[owner])


def _owner_section(layout: Layout, owner: Owner, paths: list[str]) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, OWNERS_PAGE)
    name = owner.id
    owner_link = ""
    if owner.path:
        name = knowledge.documents[owner.path].title
        owner_link = link.to_owner(owner)
    yield f'## <span id="{owner_anchor(owner)}"></span>{escaped(name)}'
    yield dot_separated(owner_link, contact_link(owner), counted(len(paths), "document"))
    for role in Role:
        paths_with_role = [path for path in paths if knowledge.roles[path] is role]
        if paths_with_role:
            yield role_badge(role)
            yield bullet_list(map(link.to_document, paths_with_role))
