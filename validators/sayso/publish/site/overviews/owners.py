"""The page that lists each owner's documents."""

from collections import Counter
from collections.abc import Iterator

from sayso.base.wording import counted
from sayso.documents.knowledge.base import Owner
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import (
    OWNERS_PAGE,
    LinkWriter,
    contact_link,
    dot_separated,
    escaped,
    owner_anchor,
    role_badge,
)
from sayso.publish.site.overviews.tables import listing, sorted_as, summary, table_script
from sayso.publish.site.pages import Addition, Block

_NO_CONTACT = '<span class="sayso-level sayso-level-warning">No contact</span>'
_OVERDUE = '<span class="sayso-level sayso-level-warning">Overdue</span>'
_ROLES_IN_ORDER = (Role.CANONICAL, Role.DRAFT, Role.REFERENCE, Role.HISTORICAL, Role.UNKNOWN)


def owners_blocks(layout: Layout) -> Iterator[Block]:
    owned = documents_by_owner(layout)
    yield "# Owners"
    if not owned:
        yield "No document names an owner yet."
        return
    yield "Whom to ask for a change, and what each owns."
    if len(owned) > 1:
        rows = [_directory_row(layout, owner, paths) for owner, paths in owned.items()]
        yield summary(("Owner", "Contact", "Canonical", "Drafts", "In all"), rows)
    for owner, paths in owned.items():
        yield from _owner_section(layout, owner, paths)
    yield table_script(layout, OWNERS_PAGE)


def documents_by_owner(layout: Layout) -> dict[Owner, list[str]]:
    """Return the published documents of each owner, the owners by name and their documents by role."""
    owned: dict[Owner, list[str]] = {}
    first_by_id: dict[str, Owner] = {}
    for role in (Role.OWNER, *_ROLES_IN_ORDER):
        for path in layout.pages_with_role(role):
            owner = layout.knowledge.owner_of(path)
            if owner is None:
                continue
            # Lines of CODEOWNERS that begin with one handle are one owner, whoever follows it.
            paths = owned.setdefault(first_by_id.setdefault(owner.id.lower(), owner), [])
            if role is not Role.OWNER:
                paths.append(path)
    return dict(sorted(owned.items(), key=lambda item: owner_name(layout, item[0]).lower()))


def owner_name(layout: Layout, owner: Owner) -> str:
    """Return the title of an owner's page, or its id if that page is not published."""
    if owner.path and owner.path in layout.places:
        return layout.knowledge.documents[owner.path].title
    return owner.id


def owner_heading(layout: Layout, owner: Owner) -> str:
    return f'## <span id="{owner_anchor(owner)}"></span>{escaped(owner_name(layout, owner))}'


def labelled_contact(owner: Owner) -> str:
    """Return an owner's contact as it reads under the owner's heading, or a warning that there is none."""
    if not owner.contact:
        return _NO_CONTACT
    return f"Contact: {contact_link(owner)}"


def link_to_section(link: LinkWriter, owner: Owner | None) -> str:
    """Return an owner's id, as a link to its section of this page."""
    if owner is None:
        return "nobody"
    return link.to_documents_of(owner, escaped(owner.id))


def _directory_row(layout: Layout, owner: Owner, paths: list[str]) -> tuple[str, ...]:
    role_counts = Counter(layout.knowledge.roles[path] for path in paths)
    name = f"[{escaped(owner_name(layout, owner))}](#{owner_anchor(owner)})"
    counts = (role_counts[Role.CANONICAL], role_counts[Role.DRAFT], len(paths))
    return name, contact_link(owner) or _NO_CONTACT, *(f"{count:,}" for count in counts)


def _owner_section(layout: Layout, owner: Owner, paths: list[str]) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, OWNERS_PAGE)
    own_page = ""
    if owner.path and owner.path in layout.places:
        own_page = link.to_place(layout.places[owner.path], "About this owner")
    yield owner_heading(layout, owner)
    byline = dot_separated(counted(len(paths), "document"), labelled_contact(owner), own_page)
    yield Addition(css_classes="sayso-byline", markdown=byline)
    if not paths:
        return

    columns = ["Document", "Role"]
    dates = {path: knowledge.documents[path].text("review_by") for path in paths}
    has_dates = any(dates.values())
    if has_dates:
        columns.append("Review by")
    rows = []
    for path in paths:
        role = knowledge.roles[path]
        row = [link.to_document(path), sorted_as(_ROLES_IN_ORDER.index(role), role_badge(role))]
        if has_dates:
            row.append(escaped(dates[path]))
        if knowledge.is_overdue(path):
            row[-1] += f" {_OVERDUE}"
        rows.append(row)
    yield listing(columns, rows)
