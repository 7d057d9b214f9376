"""Routing: from a task to a small pack of current, relevant sections."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import Unreadable
from sayso.base.processes import in_background
from sayso.documents.knowledge.grounds import Ground
from sayso.documents.knowledge.lookup import number_of, series_and_name
from sayso.documents.knowledge.vocabulary import Role, is_past
from sayso.documents.routing import companions
from sayso.documents.routing.further import FurtherDocument, further_titles
from sayso.documents.routing.governing import governing_documents
from sayso.documents.routing.index import Index, consult_index
from sayso.documents.routing.marks import StaleMarker
from sayso.documents.routing.packing import QuotableDocument, Section, estimate_tokens, pack, why_not_quoted
from sayso.documents.routing.ranking import Ranking
from sayso.documents.routing.standing import Standing
from sayso.documents.routing.words import search_terms
from sayso.git import worktree
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.documents.routing.cochange import CoChange

DEFAULT_BUDGET = 2000
DEFAULT_LIMIT = 6
LONGEST_TASK = 10_000
_MOST_NAMED_FILES = 5

_LEAST_SCORE_SHARE = 0.12  # of the best score, for a document to be listed
_BEST_HITS = 3  # which come before catch-all scopes, and whose companions come along
_MOST_PREDECESSORS = 20
_MOST_UNPARSED = 10
_CATCH_ALL_WEIGHT = 0.5
_AMENDMENT_WEIGHT = 0.8  # of the weight of the document that it amends

# What the list of documents is taken to cost, besides its text.
_LISTING_TOKENS = 20
_LISTING_TOKENS_PER_DOCUMENT = 6
_PREDECESSORS_IN_LISTING = 3
_LEAST_TOKENS_FOR_LISTS = 250  # so that a short list of documents leaves room for further titles


class RoutedDocument(NamedTuple):
    """A document of a route: its authority, why it was chosen, and the sections that are quoted from it."""

    path: str
    title: str
    role: Role
    owner: str | None
    contact: str | None
    why: str
    replaces: list[str]
    superseded_by: list[str]  # only with `history`, since otherwise such a document is not shown
    amended_by: list[str]  # the later documents that change a part of it; the rest holds
    amends: list[str]
    maybe_changed_by: list[str]  # the later documents that speak of it in words of change, which Sayso cannot classify
    grounds: list[Ground]  # where its role and these relations were read
    review_overdue: str | None  # the date
    changed_on: str | None  # the tracking ref on which it has changed since this worktree's last commit from there
    named_by_unparsed: list[str]  # documents whose broken front matter names this one, and so may supersede it
    sections: list[Section]
    not_quoted: str | None  # why there are no sections, unless the budget is 0


class Conflict(NamedTuple):
    """A topic that has more than one canonical document."""

    topic: str
    paths: list[str]


class Route(NamedTuple):
    """The answer of `sayso route`."""

    tokens: int
    weak: bool
    conflicts: list[Conflict]
    unchecked: dict[str, int]
    unparsed: list[str]  # the first few
    documents: list[RoutedDocument]
    further: list[FurtherDocument]  # the titles that came next


class _Choice(NamedTuple):
    why: str
    weight: float = 0  # how much of the budget it deserves; with none it is a pointer, listed and not quoted
    via: str | None = None  # the superseded document that matched in its place
    governs: bool = False


def route(
    project: Project,
    task: str,
    *,
    paths: Iterable[str | Path] = (),
    budget: int = DEFAULT_BUDGET,
    limit: int = DEFAULT_LIMIT,
    history: bool = False,
) -> Route:
    """Return the documents that a task needs, best first. `paths` are the files that the task touches."""
    if not task.strip():
        raise UsageError("empty-task", "The task is empty.", 'Say what you are about to do: sayso route "add a retry".')
    if len(task) > LONGEST_TASK:
        message = f"The task has {len(task):,} characters, over the limit of {LONGEST_TASK:,}."
        raise UsageError("task-too-long", message, "Give its gist in a sentence or two.")
    if budget < 0 or limit < 1:
        raise UsageError("usage", "The budget is below 0, or the limit below 1.", "Raise it.")
    files = [project.path_of(path) for path in paths]
    if not project.document_ids:
        fix = "Run Sayso in a folder that has some, or start with `sayso init`."
        raise CannotTell("nothing-to-route", f"There is no Markdown document in {project.root}.", fix)

    def ask(index: Index) -> Route:
        marker = StaleMarker(project) if budget else None
        router = _Router(project, index, task, files=files, limit=limit)
        return router.answer(budget=budget, history=history, marker=marker)

    return consult_index(project, ask)


class _Router:
    """Answers one task from a current index."""

    def __init__(self, project: Project, index: Index, task: str, *, files: list[str], limit: int) -> None:
        self._project = project
        self._index = index
        self._limit = limit
        repository = project.tree.repository
        self._wait_for_upstream = in_background(lambda: _upstream_changes(repository))
        self._governing = governing_documents(project.tree, index, files)
        self._ranking = Ranking(
            index,
            search_terms(task, files),
            limit=limit,
            always_score=list(self._governing),
            cochanges=_cochanges(project, index, files),
        )
        self._hits = self._ranking.hits()
        self._has_match = not self._ranking.is_weak()

    def answer(self, *, budget: int, history: bool, marker: StaleMarker | None) -> Route:
        candidates = self._choose(history=history)
        choices = self._limit_and_add_companions(candidates)
        weak = not self._has_match and not any(choice.governs for choice in choices.values())
        unparsed = self._index.unparsed()
        broken_front_matter = {path: self._front_matter_text(path) for path in list(unparsed)[:_MOST_UNPARSED]}
        documents = [self._describe(path, choice, broken_front_matter) for path, choice in choices.items()]

        # The lists cost tokens too, though a small budget still goes mostly to text.
        listing = _listing_tokens(documents)
        reserved = min(max(listing, _LEAST_TOKENS_FOR_LISTS), budget // 4)
        quotable = {document.path: document for document in self._quotable(choices)}
        sections, spent = pack(list(quotable.values()), budget - reserved)
        if marker:
            sections = marker.mark(sections)
        left_out = [path for path in candidates if path not in choices]
        further, further_tokens = further_titles(self._index, left_out, room=budget - spent - listing)
        for position, document in enumerate(documents):
            if sections.get(document.path):
                documents[position] = document._replace(sections=sections[document.path])
            elif budget:
                documents[position] = document._replace(not_quoted=why_not_quoted(quotable.get(document.path)))
        return Route(
            tokens=spent + min(listing, reserved) + further_tokens,
            weak=weak,
            conflicts=self._conflicts(choices),
            unchecked=self._count_unchecked(choices, unparsed),
            unparsed=list(broken_front_matter),
            documents=documents,
            further=further,
        )

    def _choose(self, *, history: bool) -> dict[str, _Choice]:
        """Return the documents worth listing: what governs a file, the best hits, catch-all scopes, the other hits."""
        hits = self._choose_hits(history=history)
        specific = {}
        catch_alls = {}
        for path, governed in self._governing.items():
            why = f"governs {governed.file}"
            if governed.by_catch_all:
                weight = hits[path].weight if path in hits else 0
                catch_alls[path] = _Choice(why=why, weight=max(weight, _CATCH_ALL_WEIGHT))
            else:
                specific[path] = _Choice(why=why, weight=1, governs=True)

        best_hits = list(hits)[:_BEST_HITS] if self._has_match else []
        # However many documents govern the files, the last place is kept for the best hit.
        leading = list(specific)[: max(self._limit - 1, 1)]
        if best_hits and best_hits[0] not in leading:
            leading.append(best_hits[0])
        choices = hits | catch_alls | specific
        return {path: choices[path] for path in [*leading, *specific, *best_hits, *catch_alls, *hits]}

    def _choose_hits(self, *, history: bool) -> dict[str, _Choice]:
        """Return the hits that are worth listing, best first. Their text earns them a share of the budget."""
        choices: dict[str, _Choice] = {}
        best_score = self._ranking.best_text_score
        least_score = best_score * _LEAST_SCORE_SHARE
        for hit in self._hits:
            if hit.score < least_score:
                break
            weight = hit.text_score / best_score
            if weight and not choices:
                weight = 1  # what co-change puts first is quoted like the best match
            choices.setdefault(hit.path, _Choice(why=self._ranking.explain(hit), weight=weight, via=hit.via))
            if not history:
                continue
            for predecessor in self._predecessors(hit.path, hit.via):
                similarity = self._ranking.similarity.get(predecessor, 0)
                if similarity >= least_score:
                    weight = min(similarity / best_score, 1)
                    why = self._ranking.explain_match(predecessor)
                    choices.setdefault(predecessor, _Choice(why=why, weight=weight))
        return choices

    def _limit_and_add_companions(self, choices: dict[str, _Choice]) -> dict[str, _Choice]:
        """Return the best choices and the documents that must come with them, within the limit."""
        ranked = list(choices)[: self._limit]
        leading = [path for path in ranked if path in self._governing or path in (hit.path for hit in self._hits[:1])]
        best = ranked[:_BEST_HITS]
        needed = companions.find(self._index, leading=leading, best=best, ranked=ranked)

        kept = list(needed)[: self._limit]
        listed = {path: choices[path] for path in ranked if path in kept}
        for path in kept:
            companion = needed[path]
            if not companion:
                continue
            choice = listed.get(path, _Choice(why=companion.why))
            if companion.is_amendment:
                weight = choices[companion.of].weight * _AMENDMENT_WEIGHT
                choice = choice._replace(weight=max(choice.weight, weight))
            listed[path] = choice
        return listed

    def _predecessors(self, path: str, via: str | None) -> list[str]:
        """Return the nearest documents that this one superseded, and always `via`, the one that matched."""
        predecessors: list[str] = []
        queue = deque([path])
        while queue and len(predecessors) < _MOST_PREDECESSORS:
            direct = self._index.standing(queue.popleft()).predecessors
            unseen = [other for other in direct if other != path and other not in predecessors]
            predecessors += unseen
            queue += unseen

        nearest = predecessors[:_MOST_PREDECESSORS]
        if via and via not in nearest:
            nearest.append(via)
        return nearest

    def _front_matter_text(self, path: str) -> str:
        front_matter, _, _ = self._project.text_or_nothing(path).partition("\n---")
        return front_matter

    def _describe(self, path: str, choice: _Choice, broken_front_matter: dict[str, str]) -> RoutedDocument:
        """Return a document's entry in the route, as yet without sections."""
        standing = self._index.standing(path)
        named_by = [other for other, text in broken_front_matter.items() if other != path and _names(text, path)]
        return RoutedDocument(
            path=path,
            title=standing.title,
            role=Role(standing.role),
            owner=standing.owner,
            contact=standing.contact,
            why=choice.why,
            replaces=self._predecessors(path, choice.via),
            superseded_by=standing.latest,
            amended_by=standing.amended_by,
            amends=standing.amends,
            maybe_changed_by=standing.maybe_changed_by,
            grounds=standing.grounds,
            review_overdue=_overdue_review_date(standing),
            changed_on=self._upstream_ref_if_changed(path),
            named_by_unparsed=named_by,
            sections=[],
            not_quoted=None,
        )

    def _upstream_ref_if_changed(self, path: str) -> str | None:
        ref, changed_files, new_claims = self._wait_for_upstream()
        if self._project.tree.to_top(path) in changed_files or _names(new_claims, path):
            return ref
        return None

    def _quotable(self, choices: dict[str, _Choice]) -> Iterator[QuotableDocument]:
        for path, choice in choices.items():
            try:
                lines = self._project.read(path).lines()
            except Unreadable:
                continue
            if lines:
                yield QuotableDocument(
                    path=path,
                    lines=lines,
                    spans=self._index.spans(path),
                    scores=self._ranking.section_scores(path),
                    weight=choice.weight,
                    governs=choice.governs,
                )

    def _conflicts(self, paths: Iterable[str]) -> list[Conflict]:
        rivals = {}
        for path in paths:
            rivals.update(self._index.standing(path).rivals)
        return [Conflict(topic, sources) for topic, sources in sorted(rivals.items())]

    def _count_unchecked(self, choices: dict[str, _Choice], unparsed: dict[str, bool]) -> dict[str, int]:
        """Count what the route could not take into account, by the reason."""
        unreadable = [path for path, is_readable in unparsed.items() if not is_readable]
        topics_without_source = []
        for path in choices:
            consumes = self._index.standing(path).consumes
            topics_without_source += [topic for topic, sources in consumes.items() if not sources]
        counts = {
            "unreadable-document": len(unreadable),
            "unparsed-front-matter": len(unparsed) - len(unreadable),
            "rule-not-here": len(topics_without_source),
            "governing-beyond-limit": len(self._governing.keys() - choices.keys()),
        }
        return {reason: count for reason, count in counts.items() if count}


def _upstream_changes(repository: Path | None) -> tuple[str | None, set[str], str]:
    if repository is None:
        return None, set(), ""
    return worktree.changed_upstream(repository)


def _cochanges(project: Project, index: Index, files: list[str]) -> dict[str, "CoChange"]:
    if not files:
        return {}
    from sayso.documents.routing.cochange import cochanges

    return cochanges(project.tree, index, files)


def _overdue_review_date(standing: Standing) -> str | None:
    if standing.role != Role.HISTORICAL and is_past(standing.review_by):
        return standing.review_by
    return None


def _listing_tokens(documents: list[RoutedDocument]) -> int:
    tokens = _LISTING_TOKENS
    for document in documents:
        predecessors = document.replaces[:_PREDECESSORS_IN_LISTING]
        text = f"{document.path}{document.title}{document.role}{document.owner}{document.why}{predecessors}"
        text += "".join(f"{ground.other}{ground.text}" for ground in document.grounds if ground.kind.endswith("_by"))
        tokens += estimate_tokens(text) + _LISTING_TOKENS_PER_DOCUMENT
    return tokens


def _names(text: str, path: str) -> bool:
    """Return whether a text names a document by its stem, or by its number after a form of "supersede"."""
    if not text:
        return False
    _, name = series_and_name(path)
    patterns = [rf"(?<![\w-]){re.escape(name)}(?![\w-])"]
    number = number_of(path)
    if number:
        patterns.append(rf"supersede\w{{0,20}}\W+(?:[a-z]+\W?)?0*{number.value}\b")
    return bool(re.search("|".join(patterns), text, re.IGNORECASE))


def files_named_in(project: Project, task: str) -> list[Path]:
    """Return the first few files of the project that the task names."""
    words = [word.strip("`'\"@,.:;()") for word in task.split()]
    paths = [word for word in words if "." in word and ".." not in word and project.tree.is_file(word)]
    return [project.root / path for path in paths[:_MOST_NAMED_FILES]]
