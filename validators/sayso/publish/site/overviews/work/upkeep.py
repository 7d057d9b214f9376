"""The tasks about reviews and owners. `sayso check` asks for them only in governed documents, or not at all."""

import shlex
from collections.abc import Iterator

from sayso.documents.knowledge.lookup import is_index
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.overviews.owners import documents_by_owner
from sayso.publish.site.overviews.work.tasks import Kind, Level, Task

HOW_TO_REVIEW = "If it still holds, set a new `review_by`. If not, replace it with `sayso supersede`."


def overdue_tasks(layout: Layout) -> Iterator[Task]:
    knowledge = layout.knowledge
    for path in filter(knowledge.is_overdue, layout.pages):
        document = knowledge.documents[path]
        date = document.text("review_by")
        yield Task(
            level=Level.WARNING,
            kind=Kind.OVERDUE,
            path=path,
            line=document.line("review_by"),
            problem=f"Its review was due by {date}.",
            repair=HOW_TO_REVIEW,
            due=date,
        )


def unowned_tasks(layout: Layout) -> Iterator[Task]:
    """Yield a task for each document in use that has no owner. An index that claims no authority needs none."""
    knowledge = layout.knowledge
    for path in layout.pages_with_role(Role.CANONICAL, Role.DRAFT, Role.REFERENCE):
        is_plain_index = is_index(path) and knowledge.roles[path] is Role.REFERENCE
        if is_plain_index or knowledge.owner_of(path):
            continue
        yield Task(
            level=Level.NOTE,
            kind=Kind.UNOWNED,
            path=path,
            line=knowledge.documents[path].line("role"),
            problem="Nothing names its owner.",
            repair="Add `owner` to its front matter, or give it a line in CODEOWNERS.",
        )


def contact_tasks(layout: Layout) -> Iterator[Task]:
    """Yield a task for each owner without a contact: in its own page, or else in the first that it owns."""
    knowledge = layout.knowledge
    for owner, paths in documents_by_owner(layout).items():
        if owner.contact:
            continue
        path = owner.path if owner.path in layout.places else paths[0]
        if owner.path:
            repair = f"Add `contact`, such as an email address or a channel, to `{owner.path}`."
        else:
            repair = f"Run `sayso new --role owner {shlex.quote(owner.id)} --contact ADDRESS`."
        yield Task(
            level=Level.NOTE,
            kind=Kind.NO_CONTACT,
            path=path,
            line=knowledge.documents[path].line("owner"),
            problem=f"Nothing says where to reach `{owner.id}`.",
            repair=repair,
        )
