"""The documents that have fallen behind a source which they consume."""

import shlex
from collections.abc import Iterator

from sayso.base.errors import SaysoError
from sayso.base.findings import Finding
from sayso.base.wording import name_a_few
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import run_rules
from sayso.documents.upstream.compare import RuleSelection, source_of
from sayso.git import GitError
from sayso.git.ages import Ages
from sayso.git.commits import read_checkout
from sayso.publish.site.layout import Layout
from sayso.publish.site.overviews.work.from_findings import level_of
from sayso.publish.site.overviews.work.tasks import Kind, Level, Task

# The rules' own words quote the other project, which this site does not publish.
_PROBLEMS = {
    "consistency/unreviewed": "It has never been reviewed against `{}`.",
    "consistency/changed": "`{}` has changed since this was reviewed against it.",
    "consistency/superseded": "`{}` has been superseded since this was reviewed against it.",
    "consistency/gone": "`{}` has no canonical source.",
}
_RULES_THAT_ACCEPTING_MENDS = ("consistency/unreviewed", "consistency/changed", "consistency/superseded")


class Consumers:
    """The `tasks` of the published consumers, and the `gaps` in what could be compared."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._consumers = {}  # the published ones, by topic
        for topic, paths in layout.knowledge.direct_consumers.items():
            published = [path for path in paths if path in layout.places]
            if published:
                self._consumers[topic] = published
        self.tasks: list[Task] = []
        self.gaps: list[str] = []
        self._compare_with_other_projects()
        self._compare_within_project()

    def _compare_with_other_projects(self) -> None:
        """Compare with the source projects that lie in a folder. A build fetches nothing."""
        project = self._layout.project
        sources = project.config.sources
        rules = {topic for topic in self._consumers if ":" in topic and source_of(topic) in sources}
        at_hand = frozenset(rule for rule in rules if not sources[source_of(rule)].git)
        unread = {source_of(rule) for rule in rules - at_hand}
        if at_hand:
            context = CheckContext(project, "consistency", selection=RuleSelection(topics=at_hand))
            try:
                findings = run_rules(context).reported
                unread.update(unreachable.source for unreachable in context.upstream.unreachable)
            except SaysoError:
                findings = []
                unread.update(map(source_of, at_hand))
            self.tasks += [_upstream_task(finding) for finding in findings if finding.path in self._layout.places]
        if unread:
            names = name_a_few(f"`{name}`" for name in unread)
            self.gaps.append(f"Not all that is consumed from {names} was compared. Run `sayso consistency`.")

    def _compare_within_project(self) -> None:
        """Find the consumers that were last committed before their source was replaced or amended."""
        changes = [(topic, old, new) for topic in self._consumers for old, new in self._changes_to(topic)]
        if not changes:
            return
        paths = {path for topic, old, new in changes for path in (old, new, *self._consumers[topic])}
        ages = self._ages_of(paths)
        if ages is None:
            self.gaps.append("Consumers of replaced or amended sources were not judged: that needs the whole history.")
            return
        for topic, old, new in changes:
            for consumer in self._consumers[topic]:
                is_amendment = self._layout.knowledge.is_in_force(old)
                # A later edit to only one of the two is no sign of when the replacement was made.
                since_replacement = is_amendment or ages.is_older(consumer, old)
                if consumer != old and since_replacement and ages.is_older(consumer, new):
                    verb = "amended" if is_amendment else "replaced"
                    self.tasks.append(self._local_task(consumer, topic, f"`{new}` {verb} `{old}`"))

    def _ages_of(self, paths: set[str]) -> Ages | None:
        root = self._layout.project.root
        try:
            if read_checkout(root).shallow_boundary:
                return None
            return Ages(root, paths)
        except GitError:
            return None

    def _changes_to(self, topic: str) -> Iterator[tuple[str, str]]:
        """Yield the earlier and the later document of each replacement or amendment of a topic's source."""
        knowledge = self._layout.knowledge
        for source in knowledge.sources.get(topic, ()):
            for predecessor in knowledge.succession.predecessors.get(source, ()):
                yield predecessor, source
            for amendment in filter(knowledge.is_in_force, knowledge.amendments.amended_by.get(source, ())):
                yield source, amendment

    def _local_task(self, consumer: str, topic: str, change: str) -> Task:
        return Task(
            level=Level.NOTE,
            kind=Kind.BEHIND,
            path=consumer,
            line=self._layout.knowledge.documents[consumer].line("consumes"),
            problem=f"It consumes `{topic}`, and seems unchanged since {change}.",
            repair="Bring it in line, or confirm it with a new `review_by`, and commit that.",
        )


def _upstream_task(finding: Finding) -> Task:
    subjects = shlex.join([finding.subject, finding.path])
    problem = finding.message
    if finding.rule in _PROBLEMS:
        problem = _PROBLEMS[finding.rule].format(finding.subject)
    repair = f"Do as `sayso consistency {subjects}` says."
    if finding.rule in _RULES_THAT_ACCEPTING_MENDS:
        repair = f"Run `sayso consistency {subjects}`, bring this document in line, and run it again with `--accept`."
    return Task(
        level=level_of(finding),
        kind=Kind.BEHIND,
        path=finding.path,
        line=finding.line,
        problem=problem,
        repair=repair,
        rule=finding.rule,
    )
