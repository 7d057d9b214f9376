"""The rules of `sayso check` that mean the same for a built site. They are registered and explained there."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from sayso.base.findings import Finding
from sayso.base.wording import did_you_mean
from sayso.publish.preflight.context import PreflightContext
from sayso.publish.preflight.html import Page
from sayso.publish.preflight.links import Reach

_TEXT_DIRECTIVE = ":~:"  # what follows it in a fragment is a text for the browser to find
_NEEDS_NO_ELEMENT = re.compile(r"(?i)top$|$|[/!]")  # the top of a page, or a script's route
# A suggestion costs each broken link a look at every anchor of its page.
_MAX_COMPARISONS = 50_000
_MAX_COMPARED_LENGTH = 200


def missing_file(context: PreflightContext) -> Iterator[Finding]:
    site = context.folder.site
    by_lower_case = {path.lower(): path for path in sorted(context.folder.files)}
    for source, address, target in context.links(Reach.MISSING, Reach.UNPREFIXED):
        if target.reach is Reach.UNPREFIXED:
            message = f"`{address}` leaves the site, which is served under `{site.prefix}`."
        else:
            message = f"`{address}` reaches no file."

        wanted = target.path.lower()
        meant = by_lower_case.get(wanted) or by_lower_case.get(f"{wanted.rstrip('/')}/index.html")
        if meant:
            fix = f"Link to `{site.url_path_of(meant)}`."
        else:
            fix = "Correct the link in the page's source, and build again."
        yield context.finding(source, message, fix, address)._replace(target=target.path)


def missing_anchor(context: PreflightContext) -> Iterator[Finding]:
    comparisons = 0
    for source, address, target in context.links(Reach.FILE):
        page = context.folder.pages.get(target.path)
        anchor, _, _ = target.fragment.partition(_TEXT_DIRECTIVE)
        if not page or not _lacks_anchor(page, anchor):
            continue
        comparisons += len(page.anchors)
        can_afford_suggestion = comparisons < _MAX_COMPARISONS and len(anchor) < _MAX_COMPARED_LENGTH
        candidates = page.anchors if can_afford_suggestion else ()
        fix = did_you_mean(unquote(anchor), candidates, "Correct the link, or give an element that id.")
        message = f"`{address}` names an anchor that its page does not have."
        yield context.finding(source, message, fix, address)._replace(target=target.path)


def _lacks_anchor(page: Page, anchor: str) -> bool:
    if page.redirect or _NEEDS_NO_ELEMENT.match(anchor):
        return False
    return anchor not in page.anchors and unquote(anchor) not in page.anchors


def unreadable_file(context: PreflightContext) -> Iterator[Finding]:
    fix = "Remove it, or list it under `preflight.exclude`."
    for path, reason in context.folder.unreadable.items():
        yield Finding(path=path, line=1, column=1, message=f"The file {reason}.", fix=fix)


SHARED_RULES: dict[str, Callable[[PreflightContext], Iterable[Finding]]] = {
    "link/missing-file": missing_file,
    "link/missing-anchor": missing_anchor,
    "file/unreadable": unreadable_file,
}
