"""Reading what documents cite, and having each kind of name judged."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.stale.premises import Trail
from sayso.documents.stale.records import Citation, Cited, NameKind, StaleName, StaleReport
from sayso.git.commits import Checkout
from sayso.project.project import Project


class Judged(NamedTuple):
    """The verdicts on those of some documents that have any, and what else those rest on."""

    verdicts: dict[str, StaleReport]
    trail: Trail


def judge_documents(project: Project, checkout: Checkout, documents: list[str], own_places: list[str]) -> Judged:
    """Return what is stale in these documents. Each of our own addresses has one of the `own_places` in it."""
    tree = project.tree
    by_kind = defaultdict(list)
    for document, citations in _citations_by_document(project, documents, own_places):
        from_top = tree.to_top(document)
        for citation in citations:
            by_kind[citation.kind].append(Cited(from_top, citation))
    if not by_kind:
        return Judged(verdicts={}, trail=Trail())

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
        trail = inquiry.trail()

    verdicts = {}
    for document in {*inquiry.stale, *inquiry.doubts, *inquiry.judged_links}:
        verdicts[document] = StaleReport(
            names=inquiry.stale[document],
            unchecked=dict(inquiry.doubts[document]),
            judged_links=inquiry.judged_links[document],
        )
    return Judged(verdicts=verdicts, trail=trail)


def without_historical(project: Project, names: list[StaleName]) -> list[StaleName]:
    """Return the names whose documents are not history, by their own status or through another document."""
    if not names:
        return []
    from sayso.documents.knowledge.base import KnowledgeBase
    from sayso.documents.knowledge.vocabulary import Role

    knowledge = KnowledgeBase(project)
    return [stale for stale in names if knowledge.roles[stale.document] is not Role.HISTORICAL]


def _citations_by_document(
    project: Project, documents: list[str], own_places: list[str]
) -> Iterator[tuple[str, list[Citation]]]:
    """Yield the citations of each document that speaks of the present. Only new content is read."""
    from sayso.documents.stale import past
    from sayso.documents.stale.reading import read_citations

    tree = project.tree
    pages = project.pages  # once, rather than in each worker
    documents = [path for path in documents if path not in tree.symlinks and not past.is_past_or_foreign(path)]
    setting = cache.digest(f"{project.config}{own_places}")
    page_keys = pages.keys_by_path
    keys = {path: cache.digest(f"{page_keys[path]} {setting} {path}") for path in documents if path in page_keys}
    store = cache.Store("stale-citations")
    stored = store.get_many(keys.values())
    packed = {path: stored[key] for path, key in keys.items() if key in stored}

    def read(path: str) -> bytes:
        text = project.text_or_nothing(path)
        if past.is_record(path, pages[path], text):
            return cache.pack([])
        return cache.pack(read_citations(text, own_places))

    unread = [path for path in documents if path not in packed]
    pages.fetch(unread)
    packed.update(zip(unread, map_in_parallel(read, unread, fork_only=True), strict=True))
    lasting = [path for path in unread if path in keys and pages.is_readable(path) and tree.is_unchanged(path)]
    store.put_many({keys[path]: packed[path] for path in lasting})
    for path in documents:
        yield path, [Citation(*row) for row in json.loads(packed[path])]
