"""The page that lists what needs a maintainer's work."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sayso.base.findings import Report
from sayso.base.paths import child
from sayso.base.wording import counted
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import (
    LinkWriter,
    bullet_list,
    escaped,
    inline_code,
    owner_id,
    table,
)
from sayso.publish.site.pages import Block
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

HEALTH_PAGE = child(GENERATED_FOLDER, "health.md")


def health_blocks(layout: Layout, report: Report) -> Iterator[Block]:
    knowledge = layout.knowledge
    link = LinkWriter(layout, HEALTH_PAGE)
    role_counts = Counter(knowledge.roles[path] for path in layout.pages)
    by_role = ", ".join(f"{role_counts[role]} {role}" for role in Role if role_counts[role])
    yield "# Health"
    yield f"{counted(role_counts.total(), 'document')}: {by_role}."
    yield "Sayso checks structure and references, not whether a document is true."

    due_dates = [
        (knowledge.documents[path].text("review_by"), path) for path in layout.pages if knowledge.is_overdue(path)
    ]
    overdue_rows = [
        (link.to_document(path), escaped(date), owner_id(knowledge.owner_of(path))) for date, path in sorted(due_dates)
    ]
    yield "## Overdue for review"
    yield _table_or_none(("Document", "Was due", "Owner"), overdue_rows)

    in_use = layout.pages_with_role(Role.CANONICAL, Role.DRAFT, Role.REFERENCE)
    unowned = [path for path in in_use if not knowledge.owner_of(path)]
    yield "## Without an owner"
    yield bullet_list(map(link.to_document, unowned)) or "None."

    unchecked_rows = [(inline_code(reason), f"{count:,}") for reason, count in report.unchecked.items()]
    yield "## Unchecked references"
    yield _table_or_none(("Reason", "In the repository"), unchecked_rows)


def _table_or_none(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return table(columns, rows) if rows else "None."
