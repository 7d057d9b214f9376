"""Running the rules for what is about to be published."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from sayso.base.errors import CannotTell, UsageError
from sayso.base.findings import Checked, Finding, Report, Severity
from sayso.base.wording import did_you_mean
from sayso.leaks.scanner import Scanner
from sayso.project.project import Project
from sayso.publish.preflight.addresses import Reach
from sayso.publish.preflight.context import Inspection
from sayso.publish.preflight.folder import Outgoing
from sayso.rules.catalogue import levels, rules

_NO_ELEMENT = re.compile(r"(?i)top$|$|[/!]|:~:")  # the top of a page, a script's route, or a text to find
_MOST_COMPARISONS = 50_000  # for suggestions, which cost each broken link a look at every anchor


def preflight(project: Project, folder: Path, *, url: str = "", terms: Sequence[str] = ()) -> Report:
    settings = project.config.preflight
    settings = settings._replace(url=url or settings.url, terms=(*terms, *settings.terms))
    shown = Scanner(settings.terms, settings.allow, ()).redacted(str(folder))
    if not folder.is_dir():
        raise UsageError("no-such-folder", f"{shown} is not a folder.", "Build the site, or unpack the release, first.")
    if settings.url and not re.match(r"https?://(?:[^/\[\]]+|\[[\da-fA-F:]+\](?::\d+)?)(?:/|$)|/(?!/)", settings.url):
        raise UsageError(
            "usage", "The site's address is no URL.", "Write it as https://example.org/docs/, or as /docs/."
        )
    outgoing = Outgoing(folder.resolve(), settings)
    if not (outgoing.checked or outgoing.unreadable or outgoing.escaping):
        raise CannotTell("nothing-to-check", f"There is no file in {shown}.", "Build the site first.")
    inspection, chosen = Inspection(outgoing), levels(project.config)
    finders = {name: rule.find for name, rule in rules().items() if rule.command == "preflight"} | _SHARED
    is_near = outgoing.folder.anchor == project.root.anchor
    prefix = Path(os.path.relpath(outgoing.folder, project.root)) if is_near else outgoing.folder
    findings = [
        _placed(found, prefix, inspection.hide)._replace(rule=name, severity=Severity(chosen[name]))
        for name, find in finders.items()
        if chosen[name] != "off"
        for found in find(inspection)
    ]
    unchecked = Counter(target.reach.value for _, _, target in inspection.links(Reach.EXTERNAL, Reach.OUTSIDE))
    checked = Checked(
        len(outgoing.checked), sum(len(page.links) for page in outgoing.pages.values()) - unchecked.total()
    )
    unchecked += Counter({"archive": len(outgoing.archives), "git-history": len(outgoing.repositories)})
    unchecked += Counter(template=outgoing.templates)
    return Report(
        checked, dict(sorted(unchecked.items())), sorted(findings, key=lambda found: (*found[:4], found.rule))
    )


def _placed(found: Finding, prefix: Path, hide: Callable[[str], str]) -> Finding:
    """With paths from the root, and nothing private in any part of it."""

    # Within the project, a folder named `home` is nobody's.
    is_inside = not prefix.is_absolute() and ".." not in prefix.parts
    shown = Path(*map(hide, prefix.parts)) if is_inside else Path(hide(prefix.as_posix()))

    def place(path: str) -> str:
        return (shown / hide(f"/{path}")[1:]).as_posix()

    return found._replace(
        path=place(found.path),
        message=hide(found.message),
        fix=hide(found.fix),
        subject=hide(found.subject),
        target=found.target and place(found.target),
        related=[other._replace(path=place(other.path)) for other in found.related],
    )


def _missing_files(inspection: Inspection) -> Iterator[Finding]:
    outgoing = inspection.outgoing
    in_any_case = {path.lower(): path for path in sorted(outgoing.files)}
    for path, address, target in inspection.links(Reach.MISSING, Reach.UNPREFIXED):
        message, fix = f"`{address}` reaches no file.", "Correct the link in the page's source, and build again."
        meant = in_any_case.get(target.path.lower()) or in_any_case.get(f"{target.path.lower().rstrip('/')}/index.html")
        if target.reach is Reach.UNPREFIXED:
            message = f"`{address}` leaves the site, which is served under `{outgoing.site.prefix}`."
        fix = f"Link to `{outgoing.site.path_of(meant)}`." if meant else fix
        yield inspection.finding(path, message, fix, address)._replace(target=target.path)


def _missing_anchors(inspection: Inspection) -> Iterator[Finding]:
    compared = 0
    for path, address, (_, file, fragment) in inspection.links(Reach.FILE):
        page, name = inspection.outgoing.pages.get(file), fragment.partition(":~:")[0]
        if (
            page
            and not page.redirect
            and not _NO_ELEMENT.match(name)
            and page.anchors.isdisjoint((name, unquote(name)))
        ):
            compared += len(page.anchors)
            candidates = page.anchors if compared < _MOST_COMPARISONS and len(name) < 200 else ()
            fix = did_you_mean(unquote(name), candidates, "Correct the link, or give an element that id.")
            message = f"`{address}` names an anchor that its page does not have."
            yield inspection.finding(path, message, fix, address)._replace(target=file)


def _unreadable(inspection: Inspection) -> Iterator[Finding]:
    for path, reason in inspection.outgoing.unreadable.items():
        yield Finding(path, 1, 1, f"The file {reason}.", "Remove it, or list it under `preflight.exclude`.")


# Rules of `sayso check` that mean the same here.
_SHARED: dict[str, Callable[[Inspection], Iterable[Finding]]] = {
    "link/missing-file": _missing_files,
    "link/missing-anchor": _missing_anchors,
    "file/unreadable": _unreadable,
}
