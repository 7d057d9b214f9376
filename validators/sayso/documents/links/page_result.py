"""What the references of one page come to, and the line of JSON in which that is stored."""

import json
from typing import Any, NamedTuple

from sayso.base import cache
from sayso.documents.links.hints import Hint, HintCause
from sayso.markdown.page import Link
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference

BrokenReference = tuple[Reference, Hint | None]

# Calling an enum costs ten times a look-up.
_STYLES = {style.value: style for style in LinkStyle}
_PROBLEMS = {problem.value: problem for problem in LinkProblem}
_CAUSES = {cause.value: cause for cause in HintCause}


class PageResult(NamedTuple):
    """What the references of one page come to, and what that rests on."""

    checked: int
    unchecked: dict[str, int]  # by reason
    details: list[tuple[str, str, int]]  # of the unchecked: a reason, the sentence that explains it, and a count
    included: list[str]  # the snippets whose links are counted here
    inputs: dict[str, str | None] | None  # the ids of the other files that were read; None if that is not known
    git_digest: str  # of what git said, where that mattered
    # What its links reach, joined by NUL, if nothing else about the tree matters. A folder ends in `/`.
    targets: str | None
    broken: list[BrokenReference]


class SiteResults(NamedTuple):
    """What the links come to that may rest on any page of a site, and those of the sites' navigation."""

    pages: dict[str, PageResult]
    navigation: PageResult
    snippets: set[str]  # the files that those pages include, and that nobody reads on their own


def included_by(results: dict[str, PageResult]) -> set[str]:
    """Return the files that these pages include."""
    return {file for result in results.values() for file in result.included}


def pack(page: str, result: PageResult) -> bytes:
    """Pack a result as JSON. To save room, its broken references do not repeat the path of the page."""
    rows: list[Any] = []
    for reference, hint in result.broken:
        file = "" if reference.file == page else reference.file
        target, problem, _, style, detail = reference.verdict
        rows.append((file, reference.link, target, problem, style, detail, hint))
    return cache.pack(result._replace(broken=rows) if rows else result)


def unpack(packed_results: dict[str, bytes]) -> dict[str, PageResult]:
    """Return the result of each page."""
    # This runs for every finding of a warm run. One call parses all the JSON,
    # and `tuple.__new__` is quicker than a record's own constructor.
    make: Any = tuple.__new__
    rows = json.loads(b"[%b]" % b",".join(packed_results.values()))
    results = {page: make(PageResult, row) for page, row in zip(packed_results, rows, strict=True)}
    for page, result in results.items():
        broken = result.broken
        for index, (file, link_row, target, problem, style, detail, hint) in enumerate(broken):
            verdict = make(LinkVerdict, (target, _PROBLEMS[problem], None, _STYLES[style], detail))
            reference = make(Reference, (page, file or page, make(Link, link_row), verdict))
            if hint:
                written, hinted_target, cause = hint
                hint = make(Hint, (written, hinted_target, _CAUSES[cause]))
            broken[index] = (reference, hint)
    return results
