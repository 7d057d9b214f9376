"""The stored results of a project's pages, which all checkouts of the same shape share."""

import json
from functools import cached_property

from sayso.base import cache
from sayso.documents.links import page_result
from sayso.documents.links.page_result import PageResult
from sayso.project.project import Project


class ResultStore:
    """Keeps each page's result under the page's key, in a table whose name says what all results rest on.

    That is the settings, the tree's shape, and what the tree answers to the probes that were made beyond its shape.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._tree = project.tree
        self._page_keys = project.pages.keys_by_path
        sites = [(site.name, site.folder, site.key, site.is_fallback, site.config) for site in project.renderers]
        self._settings = cache.digest(f"{project.config}{project.dialect}{sites}{self._tree.placing()}")
        documents = "\0".join(project.documents)
        self.shape = cache.digest(f"{self._settings}{self._tree.shape()}{documents}")
        self._notes = cache.Store("link-notes")
        self._open(self._notes.get(self.shape) or b"[]")
        self._entries: cache.TableEntries = {}
        self._has_news = False

    def load(self, pages: list[str]) -> dict[str, PageResult]:
        """Return the results that were stored for these pages as they are now. Their inputs may have changed."""
        stored = self._table.load()
        if stored:
            return self._take(stored, pages)
        return self._carry_over(pages)

    def save(self, packed_results: dict[str, bytes], probes: set[str]) -> None:
        """Add some results, with the probes that they rest on."""
        if not packed_results and not self._has_news:
            return
        notes = {}
        if not probes.issubset(self._probes):
            notes[self.shape] = cache.pack(sorted(probes.union(self._probes)))
            self._open(notes[self.shape])
        self._entries.update({page: (self._page_keys[page], packed) for page, packed in packed_results.items()})
        if self._table.save(self._entries):
            notes.update(dict.fromkeys(self._keys_of_latest, self._name.encode()))
        self._notes.put_many(notes)

    def _open(self, packed_probes: bytes) -> None:
        """The name holds the probes themselves, so a list that is lost or out of date only leads to another table."""
        self._probes: list[str] = json.loads(packed_probes)
        self._name = cache.digest(f"{self.shape}{packed_probes.decode()}{self._tree.answers_to(self._probes)}")
        self._table = self._table_named(self._name)

    def _table_named(self, name: str) -> cache.Table:
        return cache.Table("links", f"{self._settings} {name}", shared_by=str(self._tree.root))

    def _take(self, stored: cache.TableEntries, pages: list[str]) -> dict[str, PageResult]:
        keys = self._page_keys
        self._entries = {page: stored[page] for page in pages if page in stored and stored[page][0] == keys.get(page)}
        return page_result.unpack({page: packed for page, (_, packed) in self._entries.items()})

    def _carry_over(self, pages: list[str]) -> dict[str, PageResult]:
        """Take from the table of another shape the results that rest only on targets which are still there."""
        names = self._notes.get_many(self._keys_of_latest)
        name = next((names[key] for key in self._keys_of_latest if key in names), None)
        if name is None:
            return {}
        tree = self._tree
        present = {"", *(f"{folder}/" for folder in tree.folders), *tree.files} - tree.symlinks
        earlier = self._take(self._table_named(name.decode()).load(), pages)
        results = {
            page: result
            for page, result in earlier.items()
            if result.targets is not None and present.issuperset(result.targets.split("\0"))
        }
        self._entries = {page: self._entries[page] for page in results}
        self._has_news = bool(results)
        return results

    @cached_property
    def _keys_of_latest(self) -> list[str]:
        """Where the latest table is noted: that of this checkout, and that of any with the same folders at its root."""
        top_folders = [folder for folder in self._tree.folders if "/" not in folder]
        return [cache.digest(f"latest {self._settings} {kin}") for kin in (self._tree.root, top_folders)]
