"""Reading what every document cites, and having each kind of name judged."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial

from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.stale import past
from sayso.documents.stale.addresses import judge_addresses
from sayso.documents.stale.commands import judge_commands
from sayso.documents.stale.history import History
from sayso.documents.stale.inquiry import Cited, Inquiry
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.paths import judge_paths
from sayso.documents.stale.reading import read_citations
from sayso.documents.stale.records import Citation, NameKind, StaleReport
from sayso.documents.stale.symbols import judge_symbols
from sayso.git.commits import Checkout
from sayso.project.project import Project

_JUDGES = {
    NameKind.PATH: judge_paths,
    NameKind.SYMBOL: judge_symbols,
    NameKind.COMMAND: judge_commands,
    NameKind.ADDRESS: judge_addresses,
}


def judge_project(project: Project, checkout: Checkout) -> tuple[StaleReport, set[str]]:
    """Return the stale names, and the files besides documents that the answer rests on."""
    tree = project.tree
    by_kind = defaultdict(list)
    for document, citations in _citations_by_document(project):
        from_top = tree.to_top(document)
        for citation in citations:
            by_kind[citation.kind].append(Cited(from_top, citation))

    with closing(History(project, tree.repository or project.root, checkout)) as history:
        inquiry = Inquiry(project, history)
        for kind, judge in _JUDGES.items():
            if by_kind[kind]:
                judge(inquiry, by_kind[kind])

    is_record = cache(partial(past.is_record, project, KnowledgeBase(project)))
    unchecked: Counter[str] = Counter()
    for (document, doubt), count in inquiry.doubts.items():
        if not is_record(document):
            unchecked[doubt.value] += count
    names = sorted(stale for stale in inquiry.stale if not is_record(stale.document))
    report = StaleReport(names=names, unchecked=dict(unchecked), judged_links=inquiry.judged_links.total())
    return report, inquiry.present.inputs


def _citations_by_document(project: Project) -> Iterator[tuple[str, list[Citation]]]:
    """Yield the citations of each document that speaks of the present. Only those that changed are read."""
    tree = project.tree
    memo = Memo(project, "citations")
    outdated = []
    for path in project.documents:
        if path in tree.symlinks or past.is_past_or_foreign(path):
            continue
        rows = memo.get(path, tree.stamp(path) or "unsettled")
        if rows is None:
            outdated.append(path)
        else:
            yield path, [Citation(*row) for row in rows]

    def read(path: str) -> list[Citation]:
        return read_citations(project.text_or_nothing(path))

    for path, citations in zip(outdated, map_in_parallel(read, outdated, fork_only=True), strict=True):
        stamp = tree.stamp(path)
        if stamp:
            memo.put(path, citations, stamp)
        yield path, citations
    memo.save()
