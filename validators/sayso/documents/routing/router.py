"""From a task to a small pack of current, relevant sections."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import Unreadable
from sayso.base.processes import in_background
from sayso.documents.knowledge.base import governing, is_past
from sayso.documents.knowledge.lookup import name_of, number_of
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing import packing, words
from sayso.documents.routing.index import Index, consult
from sayso.documents.routing.packing import Section
from sayso.documents.routing.ranking import Ranking
from sayso.git import worktree
from sayso.project.project import Project

BUDGET = 2000
LIMIT = 6
LONGEST_TASK = 10_000

_WORTH_LISTING = 0.12  # of the best score
_BEST_HITS = 3  # whose consumed rules come along
_MOST_REPLACED = 20
_MOST_NAMED = 10


class RoutedDocument(NamedTuple):
    path: str
    title: str
    role: Role
    owner: str | None
    contact: str | None
    why: str
    replaces: list[str]
    superseded_by: list[str]  # only with `history`, since otherwise such a document is not shown
    review_overdue: str | None  # the date
    changed_on: str | None  # the tracking ref on which it has changed since this worktree's last commit from there
    named_by_unparsed: list[str]  # documents whose broken front matter names this one, and so may supersede it
    sections: list[Section]


class Conflict(NamedTuple):
    topic: str
    paths: list[str]


class Route(NamedTuple):
    tokens: int
    weak: bool
    conflicts: list[Conflict]
    unchecked: dict[str, int]
    unparsed: list[str]  # the first few
    documents: list[RoutedDocument]


class _Choice(NamedTuple):
    why: str
    weight: float = 0  # how much of the budget it deserves; none makes it a pointer
    via: str | None = None
    governs: bool = False


def route(
    project: Project,
    task: str,
    *,
    paths: Iterable[str | Path] = (),
    budget: int = BUDGET,
    limit: int = LIMIT,
    history: bool = False,
) -> Route:
    """The documents that a task needs, best first. `paths` are the files that it touches."""
    if not task.strip():
        raise UsageError("empty-task", "The task is empty.", 'Say what you are about to do: sayso route "add a retry".')
    if len(task) > LONGEST_TASK:
        message = f"The task has {len(task):,} characters, over the limit of {LONGEST_TASK:,}."
        raise UsageError("task-too-long", message, "Give its gist in a sentence or two.")
    if budget < 0 or limit < 1:
        raise UsageError("usage", "The budget is below 0, or the limit below 1.", "Raise it.")
    files = [project.path_of(path) for path in paths]
    if not project.documents:
        fix = "Run Sayso in a folder that has some, or start with `sayso init`."
        raise CannotTell("nothing-to-route", f"There is no Markdown document in {project.root}.", fix)
    return consult(project, lambda index: _Router(project, index, task, files, limit).answer(budget, history))


class _Router:
    def __init__(self, project: Project, index: Index, task: str, files: list[str], limit: int) -> None:
        self.project, self.index, self.limit = project, index, limit
        top = project.tree.repository
        self.upstream = in_background(lambda: worktree.changed_upstream(top) if top else (None, set[str](), ""))
        scopes = index.scopes() if files else {}
        self.governors: dict[str, str] = {}
        for file in files:
            for path, _ in governing(scopes, file, is_folder=project.tree.is_folder(file)):
                self.governors.setdefault(path, file)
        self.ranking = Ranking(index, words.terms(task, files), limit, list(self.governors))
        self.hits = self.ranking.hits()

    def answer(self, budget: int, history: bool) -> Route:
        chosen = self.choose(history)
        standings = {path: self.index.standing(path) for path in chosen}
        ref, changed = self.changed_upstream(list(chosen))
        damaged = self.index.damaged()
        heads = {path: self.project.text_or_nothing(path).partition("\n---")[0] for path in [*damaged][:_MOST_NAMED]}
        documents = [
            RoutedDocument(
                path,
                standing.title,
                Role(standing.role),
                standing.owner,
                standing.contact,
                chosen[path].why,
                self.replaced_by(path, chosen[path].via),
                standing.latest,
                standing.review_by if standing.role != Role.HISTORICAL and is_past(standing.review_by) else None,
                ref if path in changed else None,
                [other for other, head in heads.items() if other != path and _names(head, path)],
                [],
            )
            for path, standing in standings.items()
        ]
        # The list of documents costs tokens too, though a small budget still goes mostly to text.
        listing = sum(
            packing.tokens(f"{d.path}{d.title}{d.role}{d.owner}{d.why}{d.replaces[:3]}") + 6 for d in documents
        )
        reserve = min(listing + 20, budget // 4)
        sections, spent = packing.pack(list(self.offers(chosen)), budget - reserve)
        rivals = {topic: paths for standing in standings.values() for topic, paths in standing.rivals.items()}
        unfollowed = sum(not sources for standing in standings.values() for sources in standing.consumes.values())
        unchecked = {
            "unreadable-document": len(damaged) - sum(damaged.values()),
            "unparsed-front-matter": sum(damaged.values()),
            "rule-not-here": unfollowed,
            "governing-beyond-limit": len(self.governors.keys() - chosen.keys()),
        }
        return Route(
            spent + reserve,
            not self.governors and self.ranking.is_weak(self.hits),
            [Conflict(*rival) for rival in sorted(rivals.items())],
            {reason: count for reason, count in unchecked.items() if count},
            list(heads),
            [document._replace(sections=sections.get(document.path, [])) for document in documents],
        )

    def choose(self, history: bool) -> dict[str, _Choice]:
        chosen = {path: _Choice(f"governs {file}", 1, governs=True) for path, file in self.governors.items()}
        top = self.hits[0].score if self.hits else 0
        for path, score, via in self.hits:
            if score >= top * _WORTH_LISTING:
                matches = f"matches {', '.join(self.ranking.words(via or path)[:4])}"
                chosen.setdefault(
                    path, _Choice(f"replaces {via}, which {matches}" if via else matches, score / top, via)
                )
                for old in self.replaced_by(path, via) if history else ():
                    if (own := self.ranking.similarity.get(old, 0)) >= top * _WORTH_LISTING:
                        chosen.setdefault(
                            old, _Choice(f"matches {', '.join(self.ranking.words(old)[:4])}", min(own / top, 1))
                        )
        ranked = list(chosen)[: self.limit]
        pointers = {
            source: _Choice(f"{path} consumes its rule `{topic}`")
            for path in reversed(ranked[:_BEST_HITS])
            for topic, sources in self.index.standing(path).consumes.items()
            for source in sources
            if source not in ranked[:_BEST_HITS]
        }
        # A pointer may take the place of a lesser hit, and never that of a best one or of a governing document.
        spare = [path for path in ranked[max(_BEST_HITS, len(self.governors)) :] if path not in pointers]
        while spare and len({*ranked, *pointers}) > self.limit:
            ranked.remove(spare.pop())
        return {
            path: (chosen if path in ranked else pointers)[path]
            for path in list(dict.fromkeys([*ranked, *pointers]))[: self.limit]
        }

    def offers(self, chosen: dict[str, _Choice]) -> Iterator[packing.Offer]:
        for path, choice in chosen.items():
            try:
                lines = self.project.read(path).lines() if choice.weight else []
            except Unreadable:
                continue
            if lines:
                scores = self.ranking.sections(path)
                yield packing.Offer(path, lines, self.index.spans(path), scores, choice.weight, choice.governs)

    def replaced_by(self, path: str, via: str | None) -> list[str]:
        """The nearest predecessors, and always the one that matched."""
        found = [path]
        for current in found:  # the list grows as it is read
            if len(found) <= _MOST_REPLACED:
                found += [old for old in self.index.standing(current).predecessors if old not in found]
        return list(dict.fromkeys([*found[1 : _MOST_REPLACED + 1], *filter(None, [via])]))

    def changed_upstream(self, paths: list[str]) -> tuple[str | None, set[str]]:
        ref, changed, claims = self.upstream()
        return ref, {path for path in paths if self.project.tree.to_top(path) in changed or _names(claims, path)}


def _names(text: str, path: str) -> bool:
    """Whether it names the document by its stem, or by its number after a word of succession."""
    if not text:
        return False
    by_number = rf"|supersede\w*\W+(?:[a-z]+\W?)?0*{number.value}\b" if (number := number_of(path)) else ""
    return bool(re.search(rf"(?i)(?<![\w-]){re.escape(name_of(path)[1])}(?![\w-]){by_number}", text))
