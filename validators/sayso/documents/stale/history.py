"""What the repository's files once were. Paths are from its top."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache as memoised
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.base.paths import is_markdown
from sayso.documents.stale.commit_log import first_commit
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.premises import has_parsers
from sayso.documents.stale.records import Doubt
from sayso.documents.stale.timeline import Change, Timeline
from sayso.git import GitError, commits
from sayso.git.commits import Checkout, LocalBlobs
from sayso.project.project import Project

_MOST_DOCUMENT_MOVES = 5
_BLOBS_AT_ONCE = 1000


class Progress(NamedTuple):
    """How far a search for the latest change of some kind has come."""

    searched_to: str  # this commit and all that lead to it have been searched; empty if none has
    found: Change | None


_NOT_STARTED = Progress(searched_to="", found=None)


class History(Timeline):
    """A timeline, and the content of the files along it."""

    def __init__(self, project: Project, top: Path, checkout: Checkout) -> None:
        super().__init__(top, checkout)
        self._project = project
        self._blobs = LocalBlobs(top, is_partial=checkout.is_partial)
        self._memo: Memo | None = None
        self._versions_of = memoised(self._versions_of_document)
        self.unsearched = memoised(self.moments_since)

    def close(self) -> None:
        """Store what was learnt, and let git go."""
        self._blobs.close()
        if self._memo and not self.has_failed:
            self._memo.save()

    @property
    def memo(self) -> Memo:
        """The answers that were worked out from this history, here or in a clone that has the same of it."""
        if self._memo is None:
            checkout = self.checkout
            name = f"{self.lineage} {checkout.view_of_history} {checkout.is_partial} {self.gaps.digest} {has_parsers()}"
            self._memo = Memo(self._project, "answers", name)
        return self._memo

    @cached_property
    def lineage(self) -> str:
        """A name that the checkouts of this repository share. It says where to look for answers, not that they hold."""
        if self.checkout.head and not self.checkout.shallow_boundary:
            with suppress(GitError):
                return first_commit(self.top, self.checkout)
        top_folders = [folder for folder in self._project.tree.folders if "/" not in folder]
        return f"{sorted(self.checkout.repository_names)} {top_folders}"

    @property
    def doubt(self) -> Doubt | None:
        """Why a path that is not in this history may have been here all the same."""
        if not self.now:
            return Doubt.PARTIAL if self.checkout.is_partial else Doubt.NO_HISTORY
        return Doubt.SHALLOW if self.checkout.shallow_boundary else None

    def lacks_content(self, is_needed: Callable[[str], bool]) -> bool:
        """Return whether the clone may lack an old version of a file that is needed."""
        if self.checkout.is_partial:
            return True
        paths = [path for paths in self.gaps.paths_by_blob.values() for path in paths]
        return self.has_failed or any(map(is_needed, paths))

    def progress(self, key: str) -> Progress:
        """Return how far a search has come, on this branch or on another."""
        searched_to, path, commit = self.memo.get(key) or ("", "", "")
        if self.unsearched(searched_to) is None:
            return _NOT_STARTED
        if not commit:
            return Progress(searched_to=searched_to, found=None)
        moment = self.moment_of(commit)
        for change in self.changes(path):
            if change.moment == moment:
                return Progress(searched_to=searched_to, found=change)
        return _NOT_STARTED  # what was found on another branch may hide an earlier change on this one

    def note_progress(self, key: str, found: Change | None) -> None:
        """Note that a search has come as far as HEAD."""
        place = (found.path, self.id_at(found.moment)) if found else ("", "")
        self.memo.put(key, (self.checkout.head, *place))

    def files_in(self, folder: str) -> list[str]:
        """Return the files that were ever below a folder."""
        return self.paths[bisect_left(self.paths, f"{folder}/") : bisect_left(self.paths, f"{folder}0")]

    def version_at(self, path: str, moment: int) -> Change | None:
        """Return the change that made the file what it was at a moment, if it existed then."""
        changes = self.changes(path)
        index = bisect_left(changes, (moment + 1,))
        if index and changes[index - 1].new_blob:
            return changes[index - 1]
        return None

    def read(self, blob: str) -> bytes:
        """Return a blob's content, which is empty if the clone lacks it."""
        content = self._blobs.read(blob) if blob else b""
        if content is None:
            self._note_absence(blob)
        return content or b""

    def read_versions(self, versions: Sequence[Change]) -> Iterator[tuple[Change, bytes]]:
        """Yield each of many versions that the clone has, with its content."""
        for start in range(0, len(versions), _BLOBS_AT_ONCE):
            batch = versions[start : start + _BLOBS_AT_ONCE]
            contents = self._blobs.read_all([version.new_blob for version in batch])
            for version in batch:
                if version.new_blob in contents:
                    yield version, contents[version.new_blob]
                else:
                    self._note_absence(version.new_blob)

    def shows(self, change: Change) -> bool:
        """Return whether the clone has the file as a change left it. If not, every name would seem to have gone."""
        if change.new_blob and self._blobs.read(change.new_blob) is None:
            self._note_absence(change.new_blob)
            return False
        return True

    def first_cited(self, document: str, name: str) -> int:
        """Return the moment since which a document has had this text in it."""
        versions = self._versions_of(document)
        if not versions:
            return self.now
        key = f"cited {document} {name}"
        stamp = cache.digest("".join(version.new_blob for version in versions))
        index = self.memo.get(key, stamp)
        if index is None:
            text = name.encode(errors="replace")
            index = len(versions)
            if text in self.read(versions[-1].new_blob):
                index = bisect_left(versions, True, key=lambda version: text in self.read(version.new_blob))
            self.memo.put(key, index, stamp)
        return versions[index].moment if index < len(versions) else self.now

    def renames_at(self, moment: int) -> dict[str, str]:
        """Return the new path by the old for what git takes for renames in one commit."""
        commit = self.id_at(moment)
        renames: dict[str, str] | None = self.memo.get(f"renames {commit}")
        if renames is None:
            renames = self._ask_for_renames(commit)
            self.memo.put(f"renames {commit}", renames)
        return renames

    def _ask_for_renames(self, commit: str) -> dict[str, str]:
        if self.checkout.is_partial:
            return {}
        try:
            return commits.renames_in(self.top, commit)
        except GitError:
            if not self.gaps.paths_by_blob:
                self.has_failed = True
            return {}

    def _note_absence(self, blob: str) -> None:
        is_expected = self.checkout.is_partial or blob in self.gaps.paths_by_blob or blob in self.submodule_commits
        if not is_expected:
            self.has_failed = True

    def _versions_of_document(self, path: str) -> list[Change]:
        """Return the versions of a document, with those from before it was moved."""
        versions = [change for change in self.changes(path) if change.new_blob]
        for _ in range(_MOST_DOCUMENT_MOVES):
            if not versions or versions[0].moment not in self._moments_that_removed_documents:
                break
            first = versions[0]
            former = [old for old, new in self.renames_at(first.moment).items() if new == first.path]
            earlier = [change for old in former for change in self.changes(old) if change.moment < first.moment]
            if not earlier:
                break
            versions = [change for change in earlier if change.new_blob] + versions
        return versions

    @cached_property
    def _moments_that_removed_documents(self) -> set[int]:
        removed = [path for path in self.paths if self.was_ever_removed(path) and is_markdown(path)]
        return {change.moment for path in removed for change in self.changes(path) if not change.new_blob}
