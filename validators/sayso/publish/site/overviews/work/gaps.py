"""What could not be looked at, so that a short work list is not taken for a clean bill of health."""

from collections.abc import Iterator

from sayso.base.findings import Report
from sayso.base.wording import counted, name_a_few
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.stale.records import Doubt
from sayso.publish.site.layout import Layout
from sayso.publish.site.unjudged import UNCHECKED, unread_pages
from sayso.renderers.verdicts import UncheckedReason
from sayso.rules.catalogue import all_rules, rule_levels

_MOST_RULES_NAMED = 8
_COMMANDS_FOR_DOCUMENTS = ("check", "consistency")
_DOUBTS: dict[str, str] = {
    Doubt.NO_HISTORY: "there is no git history",
    Doubt.SHALLOW: "the clone is shallow. Run `git fetch --unshallow` before the build",
    Doubt.PARTIAL: "the clone lacks old content. Build from a full clone",
    Doubt.LONG_HISTORY: "the history is too long to search whole",
    Doubt.NO_PARSER: "the extra `code` is not installed",
}
# The limits name the first, and the comparison of consumers speaks for the second.
_REASONS_TOLD_ELSEWHERE = (UncheckedReason.EXTERNAL, "rule-in-other-project")


def gaps(layout: Layout, report: Report) -> Iterator[str]:
    """Yield a sentence for each thing that a check of this project could have seen, and did not."""
    pages = set(layout.pages)
    if report.cannot_tell:  # its words may name any file of this machine
        yield f"{counted(len(report.cannot_tell), 'check')} could not run. `sayso check` says why."
    for doubt, cause in _DOUBTS.items():
        if doubt in report.unchecked:
            yield f"Some names of code could not be judged as stale or current: {cause}."
    yield from (blind_spot for blind_spot in report.blind_spots if "of code" not in blind_spot)
    yield from _rules_switched_off(layout)

    ungoverned = [path for path in pages - layout.knowledge.governed.keys() if not layout.knowledge.skill_of(path)]
    if ungoverned:
        documents = counted(len(ungoverned), "published document")
        yield f"Roles and topics were not checked in {documents} outside the governed folders. Run `sayso adopt DIR`."
    unread = unread_pages(layout)
    if unread:
        yield f"Nothing was checked in {counted(len(unread), 'published page')} with the mark {UNCHECKED}."
    if report.suppressed:
        yield f"Suppressions hide {counted(report.suppressed, 'finding')} in the repository."
    elsewhere = sum(finding.path not in pages for finding in report.findings)
    if elsewhere:
        yield f"`sayso check` also has {counted(elsewhere, 'finding')} in files that are no pages of this site."


def limits(layout: Layout, report: Report) -> Iterator[str]:
    """Yield a sentence for each thing that no check of this project sees."""
    yield "Sayso checks structure and references, not whether a document is true."
    documents = [layout.knowledge.documents[path] for path in layout.pages_with_role(Role.CANONICAL)]
    of_all = f"of {counted(len(documents), 'canonical document')}"
    undated = sum(not document.text("review_by") for document in documents)
    if undated:
        yield f"Without `review_by`, a document is never overdue. That is so for {undated:,} {of_all}."
    if undated < len(documents):
        yield "What is overdue was judged on the day of the build."
    unpinned = sum(not document.items("pins") for document in documents)
    if unpinned:
        yield f"Without `pins`, a change within the code goes unnoticed. That is so for {unpinned:,} {of_all}."
    if any(topic in layout.knowledge.sources for topic in layout.knowledge.direct_consumers):
        yield "Within this project, a consumer is listed when its source is replaced or amended, not when it is edited."
    if layout.project.config.exclude:
        yield "Files under `exclude` in `sayso.toml` are not checked."
    yield from _unjudged_references(report)  # a large share of them is a blind spot, and so a gap
    external = report.unchecked.get(UncheckedReason.EXTERNAL)
    if external:
        yield f"Links to other hosts are not followed. The repository has {external:,}."


def _unjudged_references(report: Report) -> Iterator[str]:
    told = {*_DOUBTS, *_REASONS_TOLD_ELSEWHERE}
    counts = [f"{count:,} `{reason}`" for reason, count in report.unchecked.items() if reason not in told]
    if counts:
        yield f"Some references in the repository were not judged: {', '.join(counts)}. Run `sayso check --unjudged`."


def _rules_switched_off(layout: Layout) -> Iterator[str]:
    levels = rule_levels(layout.project.config)
    rules = [rule for rule in all_rules().values() if rule.command in _COMMANDS_FOR_DOCUMENTS]
    names = [f"`{rule.name}`" for rule in rules if levels[rule.name] == "off"]
    if names:
        yield f"`sayso.toml` switches off {name_a_few(names, _MOST_RULES_NAMED)}."
