"""The page that lists what needs a maintainer's work."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from sayso.base.findings import Report
from sayso.base.paths import child
from sayso.base.wording import counted
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import LinkWriter, bullet_list, dot_separated, escaped, inline_code, owner_anchor
from sayso.publish.site.overviews.owners import labelled_contact, owner_heading, owner_name
from sayso.publish.site.overviews.tables import aside, listing, sorted_as, summary, table_script
from sayso.publish.site.overviews.work.gaps import limits
from sayso.publish.site.overviews.work.tasks import Kind, Task
from sayso.publish.site.overviews.work.work_list import OwnersWork, WorkList, work_list
from sayso.publish.site.pages import Addition, Block
from sayso.publish.site.urls import quote_path
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

HEALTH_PAGE = child(GENERATED_FOLDER, "health.md")

_NOBODY = "Without an owner"
_NOBODY_ANCHOR = "without-an-owner"
_GAPS_LINK = "[could not be looked at](#what-was-not-looked-at)"
_CODE_OR_WORDS = re.compile(r"`(?P<code>[^`]+)`|[^`\s]+(?: [^`\s]+)*|`")


def health_blocks(layout: Layout, report: Report) -> Iterator[Block]:
    work = work_list(layout, report)
    yield "# Health"
    yield from _verdict(layout, work)
    if len(work.by_owner) > 1:
        rows = [_summary_row(layout, owners_work) for owners_work in work.by_owner]
        yield summary(("Owner", "Errors", "Warnings", "Notes"), rows)
    for owners_work in work.by_owner:
        yield from _owner_section(layout, owners_work)
    yield "## What was not looked at"
    yield _sentences([*work.gaps, *limits(layout, report)])
    yield table_script(layout, HEALTH_PAGE)


def _verdict(layout: Layout, work: WorkList) -> Iterator[Block]:
    tasks = [task for owners_work in work.by_owner for task in owners_work.tasks]
    documents = counted(len(layout.pages), "document")
    if not tasks and work.gaps:
        yield f"**Cannot tell.** No work was found in {documents}, but some things {_GAPS_LINK}."
        return
    if not tasks:
        yield f"No work was found in {documents}, within the limits below."
        return

    affected = len({task.path for task in tasks})
    sentence = f"**{counted(len(tasks), 'task')}** in {affected:,} of {documents}, by owner and worst first."
    if work.gaps:
        sentence += f" There may be more, since some things {_GAPS_LINK}."
    yield sentence
    counts = Counter(task.kind for task in tasks)
    tally = bullet_list(f"**{counts[kind]:,}** {kind.value}" for kind in Kind if counts[kind])
    yield Addition(css_classes="sayso-tally", markdown=tally)


def _summary_row(layout: Layout, work: OwnersWork) -> tuple[str, ...]:
    name = f"[{_NOBODY}](#{_NOBODY_ANCHOR})"
    if work.owner:
        name = f"[{escaped(owner_name(layout, work.owner))}](#{owner_anchor(work.owner)})"
    return name, *(f"{count:,}" for count in work.counts)


def _owner_section(layout: Layout, work: OwnersWork) -> Iterator[Block]:
    link = LinkWriter(layout, HEALTH_PAGE)
    byline = counted(len(work.tasks), "task")
    if work.owner:
        yield owner_heading(layout, work.owner)
        byline = dot_separated(byline, labelled_contact(work.owner))
    else:
        yield f"## {_NOBODY}"
    yield Addition(css_classes="sayso-byline", markdown=byline)
    rows = [_task_row(layout, link, task) for task in work.tasks]
    yield listing(("Priority", "Document", "Problem and repair"), rows, "sayso-work")


def _task_row(layout: Layout, link: LinkWriter, task: Task) -> tuple[str, ...]:
    level = task.level.name.lower()
    badge = f'<span class="sayso-level sayso-level-{level}">{level.capitalize()}</span>'
    priority = sorted_as(task.rank, badge) + aside(task.kind.value)
    document = link.to_document(task.path) + aside(dot_separated(_line_link(layout, task), escaped(task.rule)))
    repair = f'<span class="sayso-repair"><strong>Repair:</strong> {_with_code(task.repair)}</span>'
    return priority, document, f"{_problem(layout, link, task)} {repair}"


def _problem(layout: Layout, link: LinkWriter, task: Task) -> str:
    """Return a task's problem, with a link by its title in place of the path of each other published document."""

    def marked_up(part: re.Match[str]) -> str:
        path = part["code"]
        if path == task.path:
            return "this document" if part.start() else "This document"
        if path in layout.places and path in layout.knowledge.documents:
            return link.to_document(path)
        return _marked_up(part)

    return _CODE_OR_WORDS.sub(marked_up, " ".join(task.problem.split()))


def _line_link(layout: Layout, task: Task) -> str:
    """Return a link to the line in the repository, or only its number if the repository's address is not known."""
    label = f"line {task.line}"
    if not layout.source_url:
        return label
    file = layout.source_url + quote_path(layout.project.tree.to_top(task.path))
    if "bitbucket" in layout.source_url:
        return f"[{label}]({file}#lines-{task.line})"
    return f"[{label}]({file}?plain=1#L{task.line})"


def _sentences(sentences: Iterable[str]) -> Addition:
    return Addition(css_classes="sayso-gaps", markdown=bullet_list(map(_with_code, sentences)))


def _with_code(text: str) -> str:
    """Return a plain text as Markdown in which only its code is marked up."""
    return _CODE_OR_WORDS.sub(_marked_up, " ".join(text.split()))


def _marked_up(part: re.Match[str]) -> str:
    if part["code"]:
        return inline_code(part["code"])
    return escaped(part[0])
