"""Running the rules on a folder that is about to be published."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.base.findings import CheckedCounts, Finding, Report, Severity
from sayso.leaks.scanner import LeakScanner
from sayso.project.project import Project
from sayso.publish.preflight.context import PreflightContext
from sayso.publish.preflight.folder import OutgoingFolder
from sayso.publish.preflight.links import Reach
from sayso.publish.preflight.rules.shared import SHARED_RULES
from sayso.rules.catalogue import all_rules, rule_levels

_SITE_ADDRESS = re.compile(
    r"""
      https?://
      (?: [^/\[\]]+ | \[[\da-fA-F:]+\](?::\d+)? )  # a host's name, or an IPv6 address
      (?:/|$)
    | /(?!/)                                       # or only a path
    """,
    re.VERBOSE,
)


def run_preflight(project: Project, folder: Path, *, url: str = "", terms: Sequence[str] = ()) -> Report:
    """Check a folder before it is published. `url` overrides the project's setting, and `terms` add to its terms."""
    configured = project.config.preflight
    settings = configured._replace(url=url or configured.url, terms=(*terms, *configured.terms))
    folder_name = LeakScanner(settings.terms, settings.allow, files=()).redacted(str(folder))
    if not folder.is_dir():
        fix = "Build the site, or unpack the release, first."
        raise UsageError("no-such-folder", f"{folder_name} is not a folder.", fix)
    if settings.url and not _SITE_ADDRESS.match(settings.url):
        fix = "Write it as https://example.org/docs/, or as /docs/."
        raise UsageError("usage", "The site's address is no URL.", fix)

    outgoing = OutgoingFolder(folder.resolve(), settings)
    if outgoing.is_empty:
        raise CannotTell("nothing-to-check", f"There is no file in {folder_name}.", "Build the site first.")

    context = PreflightContext(outgoing)
    shown_folder = _shown_folder(outgoing.root, project.root, context.redact)
    findings = [_for_printing(finding, shown_folder, context.redact) for finding in _run_rules(project, context)]
    findings.sort(key=lambda finding: (finding.path, finding.line, finding.column, finding.message, finding.rule))
    checked, unchecked = _coverage(context)
    return Report(checked=checked, unchecked=unchecked, findings=findings)


def _run_rules(project: Project, context: PreflightContext) -> Iterator[Finding]:
    level_of = rule_levels(project.config)
    own_rules = {name: rule.find for name, rule in all_rules().items() if rule.command == "preflight"}
    for name, find in (own_rules | SHARED_RULES).items():
        if level_of[name] == "off":
            continue
        for finding in find(context):
            yield finding._replace(rule=name, severity=Severity(level_of[name]))


def _coverage(context: PreflightContext) -> tuple[CheckedCounts, dict[str, int]]:
    """Count what was checked, and by reason what was not."""
    folder = context.folder
    unchecked = Counter(link.target.reach.value for link in context.links(Reach.EXTERNAL, Reach.OUTSIDE))
    link_count = sum(len(page.links) for page in folder.pages.values())
    checked = CheckedCounts(documents=len(folder.checked_files), links=link_count - unchecked.total())
    unchecked["archive"] = len(folder.archives)
    unchecked["git-history"] = len(folder.git_folders)
    unchecked["template"] = folder.template_count
    return checked, {reason: count for reason, count in sorted(unchecked.items()) if count}


def _shown_folder(folder: Path, project_root: Path, redact: Callable[[str], str]) -> Path:
    """Return the folder's path as findings show it: redacted, and from the project's root where that is possible."""
    is_on_same_drive = folder.anchor == project_root.anchor
    path = Path(os.path.relpath(folder, project_root)) if is_on_same_drive else folder
    if path.is_absolute() or ".." in path.parts:
        return Path(redact(path.as_posix()))
    # Within the project, a folder named `home` is nobody's, so each name is redacted on its own.
    return Path(*map(redact, path.parts))


def _for_printing(finding: Finding, shown_folder: Path, redact: Callable[[str], str]) -> Finding:
    """Return the finding with paths from the project's root, and with nothing private in any part of it."""

    def shown_path(path: str) -> str:
        # With a slash before it, `home/kim` is recognised as a home path.
        return (shown_folder / redact(f"/{path}")[1:]).as_posix()

    return finding._replace(
        path=shown_path(finding.path),
        message=redact(finding.message),
        fix=redact(finding.fix),
        subject=redact(finding.subject),
        target=shown_path(finding.target) if finding.target else finding.target,
        related=[location._replace(path=shown_path(location.path)) for location in finding.related],
    )
