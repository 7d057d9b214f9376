"""The stored results of the pages whose links may rest on any other page, as where a page can claim a route."""

import json
import time
from collections.abc import Iterable
from typing import NamedTuple

from sayso.base import cache
from sayso.documents.links import page_result
from sayso.documents.links.judging import PageJudge
from sayso.documents.links.page_result import SiteResults
from sayso.project.project import Project


class _Header(NamedTuple):
    """The first line of a stored entry. The results follow, a line each, with that of the navigation at the end."""

    pages: list[str]
    navigation_pages: list[str]  # of the navigation's broken references
    snippets: list[str]
    probes: list[str]
    files: list[str]  # those that were read and are no documents
    asks_for_renames: bool
    answers: str  # a digest of what the checkout said about the last three


class SiteResultStore:
    """Keeps all those results as one entry, which holds until any document changes, or anything else that was read."""

    def __init__(self, project: Project, shape: str, judge: PageJudge) -> None:
        """`shape` is a digest of the settings and of the tree's shape."""
        self._project = project
        self._tree = project.tree
        self._shape = shape
        self._judge = judge
        self._store = cache.Store("site-links")
        self._key = self._current_key()

    def load(self) -> SiteResults | None:
        """Return the stored results if they still hold."""
        entry = self._store.get(self._key) if self._key else None
        if not entry:
            return None
        packed_header, *packed_pages, packed_navigation = entry.splitlines()
        header = _Header(*json.loads(packed_header))
        if header.answers != self._answers(header):
            return None
        navigation = page_result.unpack({"": packed_navigation})[""]
        for index, page in enumerate(header.navigation_pages):
            reference, hint = navigation.broken[index]
            navigation.broken[index] = (reference._replace(page=page), hint)
        pages = page_result.unpack(dict(zip(header.pages, packed_pages, strict=True)))
        return SiteResults(pages=pages, navigation=navigation, snippets=set(header.snippets))

    def save(self, results: SiteResults, probes: Iterable[str]) -> None:
        """Store results that have all been judged in this run, with the probes that were made for them."""
        pages, navigation, snippets = results
        if not self._key or not pages:
            return
        header = _Header(
            pages=list(pages),
            navigation_pages=[reference.page for reference, _ in navigation.broken],
            snippets=sorted(snippets),
            probes=sorted(probes),
            files=sorted(self._tree.files_read.difference(self._project.documents)),
            asks_for_renames=any(result.broken for result in (*pages.values(), navigation)),
            answers="",
        )
        answers = self._answers(header)
        is_unchanged = all(map(self._tree.is_unchanged, (*self._project.documents, *header.files)))
        if answers and is_unchanged and self._key == self._current_key():
            lines = [cache.pack(header._replace(answers=answers))]
            lines += [page_result.pack(page, result) for page, result in pages.items()]
            lines.append(page_result.pack("", navigation))
            self._store.put_many({self._key: b"".join(lines)})

    def _current_key(self) -> str | None:
        """Return the key, or None if what the results rest on cannot be named."""
        page_keys = self._project.pages.keys_by_path
        # Without a repository, a link may be followed to anywhere on the disk.
        if not self._tree.repository or len(page_keys) < len(self._project.documents):
            return None
        contents = " ".join(page_keys[path] for path in self._project.documents)
        today = time.strftime("%Y-%m-%d")  # a page may be published, or expire, on a date
        return cache.digest(f"{self._shape} {today} {contents}")

    def _answers(self, header: _Header) -> str | None:
        """Digest all that the results rest on beyond the key. Return None if a file that was read has no id."""
        ids = [self._tree.content_id(file) for file in header.files]
        if not all(ids):
            return None
        renames = self._judge.git_digest if header.asks_for_renames else ""
        return cache.digest(f"{ids}{renames}{self._tree.answers_to(header.probes)}")
