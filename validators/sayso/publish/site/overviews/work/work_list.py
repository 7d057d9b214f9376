"""All the work on a site's documents, by owner and worst first."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sayso.base.findings import Report
from sayso.documents.knowledge.base import Owner
from sayso.publish.site.layout import Layout
from sayso.publish.site.overviews.work.consumers import Consumers
from sayso.publish.site.overviews.work.from_findings import finding_tasks
from sayso.publish.site.overviews.work.gaps import gaps
from sayso.publish.site.overviews.work.replacements import replacement_tasks
from sayso.publish.site.overviews.work.tasks import Level, Task
from sayso.publish.site.overviews.work.upkeep import contact_tasks, overdue_tasks, unowned_tasks


class OwnersWork(NamedTuple):
    """The tasks of one owner, or of nobody, the worst first."""

    owner: Owner | None
    tasks: list[Task]

    @property
    def counts(self) -> list[int]:
        """The number of tasks at each level."""
        counts = Counter(task.level for task in self.tasks)
        return [counts[level] for level in Level]


class WorkList(NamedTuple):
    """What is to be done, and a sentence for each thing that could not be looked at."""

    by_owner: list[OwnersWork]
    gaps: list[str]


def work_list(layout: Layout, report: Report) -> WorkList:
    """Gather the work. `report` is that of `sayso check`."""
    tasks = list(finding_tasks(layout, report.findings))
    reported = {(task.path, task.kind) for task in tasks}
    upkeep = [*overdue_tasks(layout), *unowned_tasks(layout), *contact_tasks(layout)]
    tasks += [task for task in upkeep if (task.path, task.kind) not in reported]
    tasks += dict.fromkeys(replacement_tasks(layout))
    consumers = Consumers(layout)
    tasks += consumers.tasks
    return WorkList(by_owner=_by_owner(layout, tasks), gaps=[*consumers.gaps, *gaps(layout, report)])


def _by_owner(layout: Layout, tasks: list[Task]) -> list[OwnersWork]:
    owners = {path: layout.knowledge.owner_of(path) for path in {task.path for task in tasks}}
    tasks_by_id = defaultdict(list)
    for task in sorted(tasks, key=lambda task: (task.rank, task.due, task.path, task.line)):
        owner = owners[task.path]
        tasks_by_id[owner.id.lower() if owner else ""].append(task)
    work = [OwnersWork(owner=owners[tasks[0].path], tasks=tasks) for tasks in tasks_by_id.values()]
    # The sort is stable, so of two owners with equal counts, the one with the worse task stays first.
    return sorted(work, key=lambda owners_work: owners_work.counts, reverse=True)
