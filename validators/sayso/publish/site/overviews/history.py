"""The page that lists what no longer holds, what holds with changes, and what does not hold yet."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.base.paths import child
from sayso.base.wording import counted, shortened
from sayso.documents.knowledge.statements import Stage
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, escaped
from sayso.publish.site.overviews.owners import link_to_section
from sayso.publish.site.overviews.tables import aside, listing, table_script
from sayso.publish.site.pages import Block
from sayso.publish.site.standing import AMENDED, standing_of
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

HISTORY_PAGE = child(GENERATED_FOLDER, "history.md")

_LONGEST_STATUS = 60


def history_blocks(layout: Layout) -> Iterator[Block]:
    link = LinkWriter(layout, HISTORY_PAGE)
    yield "# History"
    if layout.pages_with_role(Role.HISTORICAL):
        yield "What no longer holds, and what took its place."
    else:
        yield "No decision has been retired yet."
    for section in (_superseded, _retired, _amended, _drafts):
        yield from section(layout, link)
    yield table_script(layout, HISTORY_PAGE)


def _superseded(layout: Layout, link: LinkWriter) -> Iterator[Block]:
    successors = layout.knowledge.succession.successors
    rows = []
    for path in layout.pages_with_role(Role.HISTORICAL):
        if path not in successors:
            continue
        holds_instead = standing_of(layout.knowledge, path).holds_instead
        holds_now = link.to_documents(holds_instead) or "Nothing"
        if successors[path] != holds_instead:
            holds_now += aside(f"It was replaced by {link.to_documents(successors[path])}")
        rows.append((link.to_document(path), holds_now))
    if rows:
        yield "## Superseded"
        yield f"{counted(len(rows), 'document')} with a successor."
        yield listing(("Decision", "What holds now"), rows)


def _retired(layout: Layout, link: LinkWriter) -> Iterator[Block]:
    knowledge = layout.knowledge
    rows = []
    for path in layout.pages_with_role(Role.HISTORICAL):
        if path in knowledge.succession.successors:
            continue
        status = knowledge.documents[path].status
        reason = ""
        # A record may still say "accepted", which must not be repeated here.
        if status and status.stage in (Stage.ENDED, Stage.NEVER_HELD):
            reason = escaped(shortened(status.text, _LONGEST_STATUS))
        rows.append((link.to_document(path), reason))
    if rows:
        yield "## Rejected, withdrawn or retired"
        yield f"{counted(len(rows), 'document')} for which no successor is known."
        yield listing(("Decision", "Its status"), rows)


def _amended(layout: Layout, link: LinkWriter) -> Iterator[Block]:
    rows = []
    for path in layout.pages:
        standing = standing_of(layout.knowledge, path)
        if standing.mark == AMENDED:
            rows.append((link.to_document(path), link.to_documents(standing.amended_by)))
    if rows:
        yield "## Amended"
        yield f"{counted(len(rows), 'document')} still in force, and changed in part by a later one."
        yield listing(("Decision", "Amended by"), rows)


def _drafts(layout: Layout, link: LinkWriter) -> Iterator[Block]:
    knowledge = layout.knowledge
    would_replace = defaultdict(set)
    for supersession in knowledge.succession.stated:
        would_replace[supersession.new].add(supersession.old)
    rows = []
    for path in layout.pages_with_role(Role.DRAFT):
        proposal = link.to_document(path)
        if would_replace[path]:
            proposal += aside(f"It would replace {link.to_documents(sorted(would_replace[path]))}")
        rows.append((proposal, link_to_section(link, knowledge.owner_of(path))))
    if rows:
        yield "## Drafts"
        yield f"{counted(len(rows), 'document')} proposed, and not in force."
        yield listing(("Proposal", "Owner"), rows)
