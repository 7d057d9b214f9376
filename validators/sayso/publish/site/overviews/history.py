"""The page that lists what no longer holds."""

from collections.abc import Iterator

from sayso.base.paths import child
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, bullet_list, table
from sayso.publish.site.pages import Block
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

HISTORY_PAGE = child(GENERATED_FOLDER, "history.md")


def history_blocks(layout: Layout) -> Iterator[Block]:
    knowledge = layout.knowledge
    successors = knowledge.succession.successors
    link = LinkWriter(layout, HISTORY_PAGE)
    historical = layout.pages_with_role(Role.HISTORICAL)
    yield "# History"
    if not historical:
        yield "No decision has been retired yet."
        return
    yield "What no longer holds, and what took its place."

    rows = []
    for path in historical:
        if path in successors:
            current = [latest for latest in knowledge.succession.latest(path) if knowledge.is_in_force(latest)]
            holds_now = link.to_documents(current) or "nothing"
            rows.append((link.to_document(path), link.to_documents(successors[path]), holds_now))
    if rows:
        yield "## Superseded"
        yield table(("Decision", "Replaced by", "What holds now"), rows)

    without_successor = [path for path in historical if path not in successors]
    if without_successor:
        yield "## Rejected or withdrawn"
        yield bullet_list(map(link.to_document, without_successor))
