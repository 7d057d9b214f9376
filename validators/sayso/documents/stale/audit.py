"""The stale names of a project.

What was found in a document holds in every checkout that has the same document, commit, set of files and `Premises`.
"""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from sayso.base import cache
from sayso.base.processes import in_background
from sayso.documents.stale.premises import Premises, has_parsers
from sayso.documents.stale.records import NOTHING_STALE, Doubt, StaleName, StaleReport
from sayso.git import GitError
from sayso.git.commits import NO_CHECKOUT, Checkout, read_checkout
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.renderers.mkdocs.config import MkDocsConfig

_KIND = "stale-audits"


class _Outcome(NamedTuple):
    """All that one audit has found."""

    premises: Premises
    document_ids: list[str | None]  # in the order of the project's documents; None if one was changing
    verdicts: dict[str, Any]  # the `StaleReport` of each document that has any, which is unpacked only on demand
    report: StaleReport

    @classmethod
    def unpack(cls, packed: bytes) -> "_Outcome":
        premises, document_ids, verdicts, report = json.loads(packed)
        return cls(
            premises=Premises.unpack(premises),
            document_ids=document_ids,
            verdicts=verdicts,
            report=StaleReport.unpack(report),
        )


def find_stale_names(project: Project) -> StaleReport:
    """Return the names in the project's documents that the repository once had, and now has not."""
    report = NOTHING_STALE
    if project.tree.repository or _own_places(project, NO_CHECKOUT):
        audit = Audit(project)
        report = audit.report()
        if audit.has_commit:
            return report
    # With no commit, only an address of our own can be judged.
    unjudged = project.pages.count_citing_code()
    return report._replace(unchecked={Doubt.NO_HISTORY.value: unjudged} if unjudged else {})


class Audit:
    """Decides how much of a stored outcome still holds, and has the rest judged.

    A checkout keeps its own last outcome, with its shortcuts. The first one that it comes to is offered to all others.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._tree = project.tree
        wait_for_checkout = in_background(lambda: _read_checkout(self._tree.repository))
        self._document_ids = list(project.document_ids.values())
        setting = _setting(project)
        self._checkout = wait_for_checkout()
        self.has_commit = bool(self._checkout.head)
        self._shared_key = cache.digest(f"{setting} {_without_place(self._checkout)}")
        self._own_key = f"{self._shared_key} {cache.digest(str(project.root))}"
        self._store = cache.Store(_KIND)
        self._own = self._load(self._own_key)
        self._last = self._confirmed_but_for_search(self._own)

    def names_in(self, documents: Collection[str]) -> list[StaleName]:
        """Return the stale names of a few documents. That is quicker if they are known to have none."""
        if self._own is None:
            self._last = self._confirmed_but_for_search(self._load(self._shared_key))
        if self._last and self._covers_all_documents(self._last):
            has_names = any(stale.document in documents for stale in self._last.report.names)
            if not has_names:
                self._keep(self._last)
                return []  # new code can bring a name back, but cannot make one stale
        return [stale for stale in self.report().names if stale.document in documents]

    def report(self) -> StaleReport:
        """Return the current report."""
        outcome = self._with_search_confirmed(self._last)
        if outcome is None:
            shared = self._confirmed_but_for_search(self._load(self._shared_key))
            outcome = self._with_search_confirmed(shared)
        if outcome is None or not self._covers_all_documents(outcome):
            outcome = self._judge(outcome)
            self._offer(outcome)
        self._keep(outcome)
        return outcome.report

    def _load(self, key: str) -> _Outcome | None:
        packed = self._store.get(key) if self._project.is_cached else None
        return _Outcome.unpack(packed) if packed else None

    def _keep(self, outcome: _Outcome) -> None:
        if outcome != self._own and self._project.is_cached:
            self._store.put_many({self._own_key: cache.pack(outcome)})

    def _offer(self, outcome: _Outcome) -> None:
        """Share this checkout's first lasting outcome. Later ones are of edits, which a new checkout will not have."""
        was_offered = self._own is not None and _may_be_shared(self._own)
        if not was_offered and _may_be_shared(outcome) and self._project.is_cached:
            shared = outcome._replace(premises=outcome.premises.without_shortcuts())
            self._store.put_many({self._shared_key: cache.pack(shared)})

    def _confirmed_but_for_search(self, outcome: _Outcome | None) -> _Outcome | None:
        premises = outcome and outcome.premises.confirmed_but_for_search(self._tree, self._checkout)
        if not outcome or not premises:
            return None
        return outcome._replace(premises=premises)

    def _with_search_confirmed(self, outcome: _Outcome | None) -> _Outcome | None:
        searched = outcome and outcome.premises.searched.confirmed(self._tree)
        if not outcome or not searched:
            return None
        return outcome._replace(premises=outcome.premises._replace(searched=searched))

    def _covers_all_documents(self, outcome: _Outcome) -> bool:
        return outcome.document_ids == self._document_ids and all(self._document_ids)

    def _judge(self, earlier: _Outcome | None) -> _Outcome:
        """Judge the documents that differ from those of an `earlier` outcome, whose premises hold."""
        from sayso.documents.stale.judging import judge_documents, without_historical

        project = self._project
        ids = dict(zip(project.documents, self._document_ids, strict=True))
        old_ids = dict(zip(ids, earlier.document_ids, strict=True)) if earlier else {}
        outdated = {path for path, content_id in ids.items() if not content_id or content_id != old_ids.get(path)}
        old_verdicts = earlier.verdicts if earlier else {}
        verdicts = {path: StaleReport.unpack(row) for path, row in old_verdicts.items() if path not in outdated}

        own_places = _own_places(project, self._checkout)
        documents = sorted(outdated) if self.has_commit or own_places else []
        judged = judge_documents(project, self._checkout, documents, own_places)
        verdicts |= judged.verdicts
        report = _summed(verdicts.values())
        report = report._replace(names=without_historical(project, report.names))

        premises = earlier.premises if earlier else Premises()
        premises = premises.extended(judged.trail, self._tree, self._checkout)
        ids.update({path: None for path in outdated if not self._tree.is_unchanged(path)})
        return _Outcome(premises=premises, document_ids=list(ids.values()), verdicts=verdicts, report=report)


def _may_be_shared(outcome: _Outcome) -> bool:
    premises = outcome.premises
    return bool(premises.consulted.content and premises.searched.content) and not premises.has_git_failed


def _summed(verdicts: Collection[StaleReport]) -> StaleReport:
    unchecked: Counter[str] = Counter()
    for verdict in verdicts:
        unchecked.update(verdict.unchecked)
    return StaleReport(
        names=sorted(stale for verdict in verdicts for stale in verdict.names),
        unchecked=dict(sorted(unchecked.items())),
        judged_links=sum(verdict.judged_links for verdict in verdicts),
    )


def _setting(project: Project) -> str:
    """Return all that every verdict rests on in the working tree: which files there are, and how they are rendered."""
    tree = project.tree
    sites = [(renderer.name, renderer.folder, renderer.config) for renderer in project.renderers]
    symlinks = [tree.find(path) for path in sorted(tree.symlinks)]
    listing = "\0".join([tree.to_top(""), *tree.files, *tree.folders, *project.documents])
    return f"{project.config}{project.dialect}{sites}{has_parsers()}{symlinks}{listing}"


def _without_place(checkout: Checkout) -> str:
    """Return what every verdict rests on in the clone."""
    remotes = f"{checkout.remote_urls} {checkout.branches}"
    return f"{checkout.head} {checkout.view_of_history} {checkout.is_partial} {remotes}"


def _own_places(project: Project, checkout: Checkout) -> list[str]:
    """Return texts of which each of our own addresses has one, in lower case."""
    places = [f"/{name}/" for name in checkout.repository_names]
    sites = [cast("MkDocsConfig", renderer.config) for renderer in project.renderers if renderer.name == "mkdocs"]
    for site in sites:
        _, _, home = site.text("site_url").rstrip("/").lower().partition("://")
        if home:
            places.append(home)
    return sorted(places)


def _read_checkout(top: Path | None) -> Checkout:
    if top:
        with suppress(GitError):
            return read_checkout(top)
    return NO_CHECKOUT
