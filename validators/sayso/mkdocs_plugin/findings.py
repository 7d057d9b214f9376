"""Which findings of `sayso check` are warnings of the build. With `--strict`, a warning stops it."""

import logging
from collections.abc import Iterable

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger

from sayso.base.config import FILE_NAME
from sayso.base.findings import Finding, Report, Severity
from sayso.base.paths import child
from sayso.publish.site.layout import Layout

# These break nothing for a reader, so they stop a build only if the team makes them errors.
_NOTICES = ("stale/", "link/ignored-file")
# Nor do these, but they are passed over only with `warn_of: site`.
_FAULTS_OF_FORM = (
    "structure/dead-definition",
    "structure/missing-title",
    "structure/several-titles",
    "structure/skipped-level",
)
# These change what the site says of a document's authority, wherever they are found.
_ABOUT_AUTHORITY = ("role/", "topic/", "owner/", "supersession/", "consistency/", "pin/")

log = get_plugin_logger("sayso")


def log_findings(report: Report, layout: Layout, *, only_of_site: bool) -> None:
    """Warn of each finding. With `only_of_site`, only count those that concern neither the site nor authority."""
    notices: tuple[str, ...] = _NOTICES
    if only_of_site:
        notices += _FAULTS_OF_FORM
    for blind_spot in report.blind_spots:
        log.info(blind_spot)
    elsewhere = 0
    for finding in report.findings:
        line = f"{finding.path}:{finding.line}: {finding.message} {finding.fix} [{finding.rule}]"
        if finding.rule.startswith(notices) and finding.severity is Severity.WARNING:
            log.info(line)
        elif not only_of_site or _concerns_site(finding, layout):
            log.warning(line)
        else:
            elsewhere += 1
    if elsewhere:
        log.info(f"Findings in documents that are not on this site: {elsewhere}. `sayso check` lists them.")


def _concerns_site(finding: Finding, layout: Layout) -> bool:
    path = finding.path
    if path in layout.places or path in layout.snippets or path in layout.knowledge.governed:
        return True
    site = layout.project.renderers.of(child(layout.docs_folder, "index.md"))
    return path in (FILE_NAME, site.config_file) or finding.rule.startswith(_ABOUT_AUTHORITY)


class DeadLinkWarnings:
    """Keeps MkDocs from warning again of a link that `sayso check` has reported, or that a team has suppressed."""

    def __init__(self, layout: Layout, templates: Iterable[str], config: MkDocsConfig) -> None:
        self._validation = config.validation.links
        self._configured_level = self._validation.not_found
        self._places = {layout.places[path] for path in layout.pages if layout.has_link_to_nothing(path)}
        self._places.update(templates)  # their links are placeholders

    def set_for(self, place: str) -> None:
        """Set MkDocs' level for the page that it renders next. On any other page it still has the last word."""
        level = self._configured_level
        if place in self._places:
            level = min(level, logging.INFO)
        self._validation.not_found = level
