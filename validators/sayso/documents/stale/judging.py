"""Reading what documents cite, and having each kind of name judged."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple, cast

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.records import NOTHING_STALE, Citation, Cited, Doubt, NameKind, StaleName, StaleReport
from sayso.git.commits import Checkout
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.renderers.mkdocs.config import MkDocsConfig

_MAY_CITE_CODE = re.compile(
    r"`(?:``(?:(?:ba)?sh|shell|console)|[^`\s]*?(?:[/_(]|[a-z][A-Z.])|make |just |p?npm |yarn )"
)


class Judged(NamedTuple):
    """The verdicts on some documents, and the other files that those rest on."""

    verdicts: dict[str, StaleReport]
    consulted: set[str]  # a change to one of these may change any verdict
    searched: set[str]  # these lack a name, and a change to one may bring it back


def judge_documents(project: Project, checkout: Checkout, documents: list[str]) -> Judged:
    """Return what is stale in each of these documents."""
    own_places, site_files = _own_places(project, checkout)
    judged = Judged(verdicts=dict.fromkeys(documents, NOTHING_STALE), consulted=site_files, searched=set())
    # With no commit, only an address of our own can be judged, so the names are not worth reading.
    if checkout.head or own_places:
        _judge_citations(project, checkout, judged, own_places)
    if not checkout.head:
        for path in documents:
            unchecked = {}
            if _MAY_CITE_CODE.search(project.text_or_nothing(path)):
                unchecked[Doubt.NO_HISTORY.value] = 1
            judged.verdicts[path] = judged.verdicts[path]._replace(unchecked=unchecked)
    return judged


def _judge_citations(project: Project, checkout: Checkout, judged: Judged, own_places: list[str]) -> None:
    """Fill in the verdict on each document that cites something, and the files that the verdicts rest on."""
    tree = project.tree
    by_kind = defaultdict(list)
    for document, citations in _citations_by_document(project, list(judged.verdicts), own_places):
        from_top = tree.to_top(document)
        for citation in citations:
            by_kind[citation.kind].append(Cited(from_top, citation))
    if not by_kind:
        return

    from sayso.documents.stale import addresses, commands, paths, symbols
    from sayso.documents.stale.history import History
    from sayso.documents.stale.inquiry import Inquiry

    judges = {
        NameKind.PATH: paths.judge_paths,
        NameKind.SYMBOL: symbols.judge_symbols,
        NameKind.COMMAND: commands.judge_commands,
        NameKind.ADDRESS: addresses.judge_addresses,
    }
    with closing(History(project, tree.repository or project.root, checkout)) as history:
        inquiry = Inquiry(project, history)
        for kind, judge in judges.items():
            if by_kind[kind]:
                judge(inquiry, by_kind[kind])

    for document in {*inquiry.stale, *inquiry.doubts, *inquiry.judged_links}:
        judged.verdicts[document] = StaleReport(
            names=inquiry.stale[document],
            unchecked=dict(inquiry.doubts[document]),
            judged_links=inquiry.judged_links[document],
        )
    judged.consulted.update(inquiry.present.consulted)
    judged.searched.update(inquiry.present.searched)


def without_historical(project: Project, names: list[StaleName]) -> list[StaleName]:
    """Return the names whose documents are not history, by their own status or through another document."""
    knowledge = KnowledgeBase(project)
    return [stale for stale in names if knowledge.roles[stale.document] is not Role.HISTORICAL]


def _own_places(project: Project, checkout: Checkout) -> tuple[list[str], set[str]]:
    """Return texts of which each of our own addresses has one, in lower case, and the files that name a site."""
    places = [f"/{name}/" for name in checkout.repository_names]
    sites = [cast("MkDocsConfig", renderer.config) for renderer in project.renderers if renderer.name == "mkdocs"]
    for site in sites:
        _, _, home = site.text("site_url").rstrip("/").lower().partition("://")
        if home:
            places.append(home)
    return sorted(places), {site.file for site in sites if project.tree.is_file(site.file)}


def _citations_by_document(
    project: Project, documents: list[str], own_places: list[str]
) -> Iterator[tuple[str, list[Citation]]]:
    """Yield the citations of each document that speaks of the present. Only those that changed are read."""
    from sayso.documents.stale import past
    from sayso.documents.stale.reading import read_citations

    tree = project.tree
    memo = Memo(project, "citations", cache.digest(f"{project.config}{own_places}"))
    outdated = []
    for path in documents:
        rows = memo.get(path, tree.stamp(path) or "unsettled")
        if rows is not None:
            yield path, [Citation(*row) for row in rows]
        elif path not in tree.symlinks and not past.is_past_or_foreign(path):
            outdated.append(path)

    pages = project.pages  # once, rather than in each worker

    def read(path: str) -> list[Citation]:
        text = project.text_or_nothing(path)
        if past.is_record(path, pages[path], text):
            return []
        return read_citations(text, own_places)

    for path, citations in zip(outdated, map_in_parallel(read, outdated, fork_only=True), strict=True):
        stamp = tree.stamp(path)
        if stamp:
            memo.put(path, citations, stamp)
        yield path, citations
    memo.save()
