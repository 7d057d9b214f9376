"""The stale names of a project. The answer is kept until the commit, a document or a file that it rests on changes."""

from collections.abc import Iterable
from contextlib import suppress

from sayso.base import cache
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.records import Citation, Fate, StaleName, StaleReport
from sayso.git import GitError
from sayso.git.commits import Checkout, read_checkout
from sayso.project.project import Project

_NO_CHECKOUT = Checkout(head="", shallow_boundary="", is_partial=False, packs=[], remote_urls={}, branches={})


def find_stale_names(project: Project) -> StaleReport:
    """Return the names in the project's documents that the repository once had, and now has not."""
    tree = project.tree
    checkout = _NO_CHECKOUT
    if tree.repository:
        with suppress(GitError):
            checkout = read_checkout(tree.repository)

    memo = Memo(project, "report")
    document_stamps = _stamps(project, project.documents)
    listing = "\0".join([*tree.files, *tree.folders])
    stamp = cache.digest(f"{checkout}{project.config}{project.dialect}{document_stamps}{listing}")
    stored = memo.get("report", stamp)
    if stored:
        inputs, input_stamps, (rows, unchecked, judged_links) = stored
        if _stamps(project, inputs) == input_stamps:
            names = [StaleName(document, Citation(*citation), Fate(*fate)) for document, citation, fate in rows]
            return StaleReport(names=names, unchecked=unchecked, judged_links=judged_links)

    from sayso.documents.stale.judging import judge_project

    report, files = judge_project(project, checkout)
    inputs = sorted(files)
    input_stamps = _stamps(project, inputs)
    if document_stamps and input_stamps:
        memo.put("report", (inputs, input_stamps, report), stamp)
        memo.save()
    return report


def _stamps(project: Project, files: Iterable[str]) -> str | None:
    """Return one stamp for all these files, or None if one of them has only just changed."""
    stamps = [project.tree.stamp(file) or "" for file in files]
    if not all(stamps):
        return None
    return cache.digest(" ".join(stamps))
