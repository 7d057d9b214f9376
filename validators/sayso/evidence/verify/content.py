"""The content that a check's result belongs to, and the id by which a record names it."""

import hashlib
import os
import re
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from sayso.base import config
from sayso.base.config import CheckSettings
from sayso.base.globs import FileIndex, Globs, literal_prefix
from sayso.base.wording import name_a_few
from sayso.evidence.ledger.record import Record
from sayso.git.objects import FileVersion
from sayso.git.snapshot import Snapshot

if TYPE_CHECKING:
    from sayso.evidence.verify.reach import Reach


class CheckContent:
    """The files of one check in one snapshot. Paths start at the repository's top, and `prefix` leads to the root."""

    def __init__(self, snapshot: Snapshot, prefix: str, name: str, check: CheckSettings) -> None:
        self.snapshot = snapshot
        self.prefix = prefix
        self.name = name
        self.check = check
        self._globs = Globs(check.paths)

    def covers(self, path: str) -> bool:
        """Return whether a file at this path would be among the check's."""
        if not self.check.paths:
            return True
        return path.startswith(self.prefix) and self._globs.match(path.removeprefix(self.prefix))

    @cached_property
    def matched(self) -> list[FileVersion]:
        """The entries of the tree that the globs match."""
        if not self.check.paths:
            return self.snapshot.files
        # A path that a glob matches holds the words before its first wildcard, and to search for one is far quicker.
        words = [_last_plain_word(glob) for glob in self._globs.patterns if not glob.startswith("!")]
        search = re.compile("|".join(words)).search
        return [file for file in self.snapshot.files if search(file.path) and self.covers(file.path)]

    @cached_property
    def reach(self) -> "Reach":
        """What else the check depends on."""
        from sayso.evidence.verify.reach import Reach

        return Reach(self.snapshot, self.prefix, self.check, self.covers, self.matched)

    @property
    def files(self) -> list[FileVersion]:
        return [*self.matched, *self.reach.files]

    def identity(self) -> dict[str, str]:
        """Return the details by which a record names this content."""
        self.require_matches()
        if self._filtered_id:
            return {"content": self._id, "filtered": self._filtered_id}
        return {"content": self._id}

    def is_that_of(self, record: Record) -> bool:
        """Return whether a record of the check is about this content."""
        if not self._is_named_by(record):
            return False
        # Finding the filtered files takes time, so it is done only where the run found some.
        return not record.detail("filtered") or record.detail("filtered") == self._filtered_id

    def _is_named_by(self, record: Record) -> bool:
        content_id = record.detail("content")
        is_same_tree = record.tree == self.snapshot.tree
        if not self.check.paths and not is_same_tree:
            return False
        if not self.check.paths and content_id == record.tree and not self.snapshot.may_lead_elsewhere:
            return True
        if content_id == self._id:
            return True
        # An earlier release named only the matched files, but the tree shows that the rest is unchanged too.
        is_earlier = not record.detail("strict") and content_id == self._matched_id
        return is_earlier and is_same_tree and not self.reach.leaves_tree

    def require_matches(self) -> None:
        """Raise an error if one of the globs matches nothing."""
        if not self.check.paths:
            return
        paths = [*(file.path for file in self.matched), *self.reach.indirect_matches]
        index = FileIndex([path.removeprefix(self.prefix) for path in paths])
        dead_globs = [glob for glob in self.check.paths if not glob.startswith("!") and not index.has_match(glob)]
        if dead_globs or not paths:
            culprit = name_a_few(dead_globs) or "each glob"
            problem = f"`{culprit}` in `checks.{self.name}.paths` matches no file, so no edit would count"
            raise config.config_error(problem, "Correct the globs. They start at the root, and stay below it.")

    @cached_property
    def _reached(self) -> list[FileVersion]:
        accounted_for = self.reach.files_of_submodules
        return [file for file in self.reach.files if file.path not in accounted_for]

    @cached_property
    def _matched_id(self) -> str:
        if not self.check.paths:
            return self.snapshot.tree
        return _digest(self.matched)

    @cached_property
    def _id(self) -> str:
        if not self._reached:
            return self._matched_id
        return _digest([FileVersion(path="", mode="", blob=self._matched_id), *self._reached])

    @cached_property
    def _filtered_id(self) -> str:
        from sayso.evidence.verify.disk import filtered_files

        in_tree = {file.path for file in self.snapshot.files if file.is_file}
        files = filtered_files(self.snapshot.repository, [file.path for file in self.files if file.path in in_tree])
        return _digest(files) if files else ""


def _last_plain_word(glob: str) -> str:
    words: list[str] = re.findall(r"\w+", literal_prefix(glob))
    return words[-1] if words else ""


def _digest(files: list[FileVersion]) -> str:
    listing = "\0".join(chain.from_iterable(files))  # the path, mode and blob of each
    return hashlib.sha256(os.fsencode(listing)).hexdigest()
