"""What the repository's files once were. Paths are from its top."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sayso.base import cache
from sayso.base.paths import is_markdown
from sayso.documents.stale.memo import Memo
from sayso.documents.stale.records import Doubt
from sayso.documents.stale.timeline import Change, Timeline
from sayso.git import GitError, commits
from sayso.git.commits import Checkout, LocalBlobs
from sayso.project.project import Project

_MOST_DOCUMENT_MOVES = 5
_BLOBS_AT_ONCE = 1000
_LACKS_CONTENT = "lacks content"


class History(Timeline):
    """A timeline, and the content of the files along it."""

    def __init__(self, project: Project, top: Path, checkout: Checkout) -> None:
        super().__init__(project, top, checkout)
        self._blobs = LocalBlobs(top, is_partial=checkout.is_partial)
        # The answers that were worked out from this history.
        self.memo = Memo(project, "answers", cache.digest(f"{checkout.shallow_boundary}{checkout.packs}"))

    def close(self) -> None:
        """Store what was learnt, and let git go."""
        self._blobs.close()
        self.memo.save()

    @property
    def doubt(self) -> Doubt | None:
        """Why a path that is not in this history may have been here all the same."""
        if not self.now:
            return Doubt.PARTIAL if self.checkout.is_partial else Doubt.NO_HISTORY
        return Doubt.SHALLOW if self.checkout.shallow_boundary else None

    @property
    def lacks_content(self) -> bool:
        """Whether old versions of files are missing from the clone."""
        return self.checkout.is_partial or bool(self.memo.get(_LACKS_CONTENT))

    @cached_property
    def committed(self) -> dict[str, str]:
        """The blob of each file at HEAD."""
        if self.checkout.head:
            with suppress(GitError):
                return commits.files_at(self.top, self.checkout.head)
        return {}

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
            self.memo.put(_LACKS_CONTENT, True)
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
                    self.memo.put(_LACKS_CONTENT, True)

    def shows(self, change: Change) -> bool:
        """Return whether the clone has the file as a change left it. If not, every name would seem to have gone."""
        return not change.new_blob or self._blobs.read(change.new_blob) is not None

    def first_cited(self, document: str, name: str) -> int:
        """Return the moment since which a document has had this text in it."""
        versions = self._versions_of_document(document)
        if not versions:
            return self.now
        key = f"cited {document} {name}"
        stamp = f"{len(versions)} {self.id_at(versions[-1].moment)}"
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
            renames = {} if self.checkout.is_partial else commits.renames_in(self.top, commit)
            self.memo.put(f"renames {commit}", renames)
        return renames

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
