"""How much of a project a check has seen, and under which renderers."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator

from sayso.base.findings import CheckedCounts, InternalLinks, RendererUse, Report, UncheckedDetail
from sayso.base.paths import parent
from sayso.base.wording import counted
from sayso.documents.checking.context import CheckContext
from sayso.documents.stale.records import Doubt
from sayso.renderers.verdicts import UncheckedReason

# From these amounts on, finding nothing is no ground for saying that there is no fault.
_LARGE_SHARE = 0.1
_MANY_NAMES = 10

_DOUBTS = {
    Doubt.SHALLOW: "the clone is shallow",
    Doubt.PARTIAL: "the clone lacks old content",
    Doubt.LONG_HISTORY: "the history is too long to search whole",
    Doubt.NO_PARSER: "the extra `code` is not installed",
}


def coverage_report(context: CheckContext) -> Report:
    """Return a report without findings: what was checked, and what was not. The rules must have run."""
    audit = context.link_audit
    unchecked = audit.unchecked + context.unchecked + Counter(context.stale.unchecked)
    own_links = min(context.stale.judged_links, unchecked[UncheckedReason.EXTERNAL])
    unchecked -= Counter({UncheckedReason.EXTERNAL.value: own_links})
    unjudged = audit.unchecked.total() - audit.unchecked[UncheckedReason.EXTERNAL]
    internal_links = InternalLinks(checked=audit.checked, unjudged=unjudged)
    documents = len(context.project.pages) - len(context.sparing.documents)
    details = [
        UncheckedDetail(reason=reason, detail=text, links=count) for (reason, text), count in audit.details.items()
    ]
    return Report(
        checked=CheckedCounts(documents=documents, links=audit.checked + own_links),
        unchecked=dict(sorted(unchecked.items())),
        findings=[],
        internal_links=internal_links,
        blind_spots=list(_blind_spots(documents, internal_links, unchecked)),
        unchecked_details=sorted(details, key=lambda detail: (-detail.links, detail)),
        renderers=_renderers_in_use(context),
    )


def _blind_spots(documents: int, links: InternalLinks, unchecked: Counter[str]) -> Iterator[str]:
    if not documents:
        yield "No document was checked."
    total = links.checked + links.unjudged
    if links.unjudged > total * _LARGE_SHARE:
        share = links.unjudged * 100 // total
        yield f"{links.unjudged:,} of {counted(total, 'internal link')} ({share}%) could not be judged."
    for doubt, cause in _DOUBTS.items():
        if unchecked[doubt] >= _MANY_NAMES:
            yield f"{unchecked[doubt]:,} names of code could not be judged as stale or current: {cause}."
    if unchecked[Doubt.NO_HISTORY] >= _MANY_NAMES:
        yield f"Names of code in {unchecked[Doubt.NO_HISTORY]:,} documents could not be judged: there is no history."


def _renderers_in_use(context: CheckContext) -> list[RendererUse]:
    """Return the renderers of the checked documents: the sites by size, and then GitHub."""
    renderers = context.project.renderers
    spared = context.sparing.documents
    paths_by_renderer = defaultdict(list)
    for path, renderer in context.project.documents.items():
        if path not in spared:
            paths_by_renderer[renderer].append(path)

    detected = {renderers.github, *renderers}
    uses = []
    for renderer, paths in paths_by_renderer.items():
        folder = renderer.folder
        if renderer not in detected:  # it was assumed for MDX files outside any site
            folder = posixpath.commonpath([parent(path) for path in paths])
        uses.append(RendererUse(name=renderer.name, title=renderer.title, folder=folder, documents=len(paths)))
    return sorted(uses, key=lambda use: (use.name == renderers.github.name, -use.documents))
