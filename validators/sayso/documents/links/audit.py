"""How many references hold, and which do not. Each page's share is kept until something that it rests on changes."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.links.hints import RECENT_COMMITS, Cause, Hint, Hints
from sayso.documents.links.references import Links
from sayso.markdown.page import Link
from sayso.renderers.verdicts import Problem, Reference, Style, Unchecked, Verdict

Broken = tuple[Reference, Hint | None]

_LISTED = ""  # the entry that names the folders, beyond the project's own, which links have led into
# Calling an enum costs ten times a look-up.
_STYLES, _PROBLEMS, _CAUSES = {s.value: s for s in Style}, {p.value: p for p in Problem}, {c.value: c for c in Cause}


class _Share(NamedTuple):
    checked: int
    unchecked: dict[str, int]
    included: list[str]
    inputs: dict[str, str | None] | None  # the stamps of the other files that were read; None if that is not known
    git: str  # what git said, where that mattered
    broken: list[Broken]


class Audit:
    def __init__(self, links: Links, commits: int | None = RECENT_COMMITS) -> None:
        """Renames are looked for in the last `commits` commits; None is all of history."""
        self._links, self._project, self._tree = links, links.project, links.project.tree
        self._hints = Hints(links, commits)
        shares = self._shares()
        for file in links.only_included({file for share in shares.values() for file in share.included}):
            shares.pop(file, None)
        everything = [*shares.values(), self._judged(list(links.in_navigation()))]

        self.checked = sum(share.checked for share in everything)
        self.broken: dict[Problem | None, list[Broken]] = {problem: [] for problem in Problem}
        self.unchecked: Counter[str] = +Counter({Unchecked.EXTERNAL.value: self._project.pages.external})
        for share in everything:
            for broken in share.broken:
                self.broken[broken[0].verdict.problem].append(broken)
            for reason, count in share.unchecked.items():
                self.unchecked[reason] += count

    def _shares(self) -> dict[str, _Share]:
        tree, pages = self._tree, self._project.pages
        store = cache.Store(tree.root, "links")
        stored = store.load()
        listed = json.loads(stored.get(_LISTED, ("", b"[]"))[1])
        setting = self._setting(listed)
        linking = pages.linking()
        kept = {
            path: entry
            for path in linking
            if (entry := stored.get(path)) and entry[0] == f"{tree.stamp(path)} {setting}"
        }
        shares = _unpack(kept)
        stale = [path for path in linking if path not in shares or not self._still_holds(shares[path])]
        fresh, beyond = {}, set(listed)
        for path, (packed, folders) in zip(stale, map_in_parallel(self._judge, stale, fork_only=True), strict=True):
            fresh[path] = "", packed
            beyond.update(folders)
        shares |= _unpack(fresh)

        if lasting := [path for path in stale if tree.stamp(path) and shares[path].inputs is not None]:
            setting = setting if beyond == set(listed) else self._setting(beyond)
            kept |= {path: (f"{tree.stamp(path)} {setting}", fresh[path][1]) for path in lasting}
            store.save(kept | {_LISTED: ("", cache.pack(sorted(beyond)))})
        return shares

    def _judge(self, page: str) -> tuple[bytes, list[str]]:
        return _pack(page, self._judged(self._links.on(page), page)), self._tree.listed_beyond

    def _judged(self, references: list[Reference], page: str | None = None) -> _Share:
        unchecked: dict[str, int] = {}
        broken, checked, asked_git = [], 0, False
        for reference in references:
            verdict = reference.verdict
            if verdict.unchecked:
                unchecked[verdict.unchecked.value] = unchecked.get(verdict.unchecked.value, 0) + 1
                asked_git |= verdict.unchecked is Unchecked.NOT_CHECKED_OUT
                continue
            checked += 1
            if verdict.problem:
                broken.append((reference, self._hints.of(reference)))
                asked_git |= verdict.problem in (Problem.MISSING, Problem.OUTSIDE)
        included = sorted({reference.file for reference in references if reference.file != page})
        inputs = self._stamps(self._links.sites.of(page).inputs(page, references)) if page else None
        return _Share(checked, unchecked, included, inputs, self._git if asked_git else "", broken)

    def _stamps(self, files: Iterable[str] | None) -> dict[str, str | None] | None:
        stamps = None if files is None else {file: self._tree.stamp(file) for file in files}
        return stamps if stamps is not None and all(stamps.values()) else None

    def _still_holds(self, share: _Share) -> bool:
        if share.git and share.git != self._git:
            return False
        return not share.inputs or self._stamps(share.inputs) == share.inputs

    def _setting(self, beyond: Iterable[str]) -> str:
        """All that every verdict rests on: which files there are, how they are rendered, and this code."""
        project = self._project
        for folder in beyond:
            self._tree.names_in(folder)
        sites = [(renderer.name, renderer.folder, renderer.config) for renderer in project.renderers]
        code = cache.package_stamp()
        return cache.digest(f"{code}{project.config}{project.dialect}{sites}{self._tree.shape()}")

    @cached_property
    def _git(self) -> str:
        return cache.digest(f"{self._hints.renamed}{sorted(self._tree.not_checked_out)}")


def _pack(page: str, share: _Share) -> bytes:
    broken = [("" if file == page else file, link, verdict, hint) for (_, file, link, verdict), hint in share.broken]
    return cache.pack([*share[:-1], broken])


def _unpack(entries: cache.Entries) -> dict[str, _Share]:
    new: Any = tuple.__new__  # quicker than a record's own constructor, and this runs for every finding
    rows = dict(zip(entries, json.loads(b"[%b]" % b",".join(packed for _, packed in entries.values())), strict=True))
    for page, (*_, broken) in rows.items():
        for index, (file, link, (target, problem, _, style, detail), hint) in enumerate(broken):
            verdict = new(Verdict, (target, _PROBLEMS[problem], None, _STYLES[style], detail))
            reference = new(Reference, (page, file or page, new(Link, link), verdict))
            broken[index] = reference, hint and Hint(hint[0], hint[1], _CAUSES[hint[2]])
    return {page: new(_Share, row) for page, row in rows.items()}
