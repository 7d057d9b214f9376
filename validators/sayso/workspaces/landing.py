"""Whether one file's change is in main, read from the versions that the file has had there.

Only blobs are compared, so no merge driver, attribute or white-space setting has a say.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from sayso.git import remote
from sayso.git.objects import Blobs, Delta, Version, deltas
from sayso.workspaces.history import History


class Fate(Enum):
    LANDED = auto()
    MISSING = auto()
    TAKEN_BACK = auto()


class Landings:
    def __init__(self, history: History, blobs: Blobs) -> None:
        self._history, self._read = history, lru_cache(512)(blobs.read)
        self._loaded_from = len(history.line)
        self._edits: dict[str, list[tuple[int, Delta]]] = defaultdict(list)

    def load(self, since: int) -> None:
        """Read what main did to its files after this place on its line."""
        line, places = self._history.line, range(since + 1, self._loaded_from)
        if not places:
            return
        steps = deltas(self._history.repository, [(line[at - 1], line[at]) for at in places], remote.online())
        earlier: dict[str, list[tuple[int, Delta]]] = defaultdict(list)
        for place, step in zip(places, steps, strict=True):
            for delta in step:
                for path in {delta.old.path, delta.new.path}:
                    earlier[path].append((place, delta))
        for path, edits in earlier.items():
            self._edits[path][:0] = edits
        self._loaded_from = since + 1

    def versions(self, path: str, since: int) -> Iterator[tuple[int, Version]]:
        """Oldest first, and followed through renames."""
        self.load(since)
        for place, delta in self._edits[path]:
            if place > since:
                yield place, delta.new
                if delta.new.path != path:
                    yield from self.versions(delta.new.path, place)
                    return

    def fate(self, change: Delta, since: int, merged_at: int | None = None) -> Fate:
        """The newest version that clearly has or lacks the change decides. One that rewrote those lines does not."""
        versions = list(self.versions(change.old.path, since))
        if all(place != merged_at for place, _ in versions):  # a merge that left the file alone brought nothing
            merged_at = next((place for place, version in versions if self._has(change, version)), None)
            if merged_at is None:
                return Fate.MISSING
        assert merged_at is not None
        before = [version for place, version in versions if place <= merged_at]
        later = [(place, version) for place, version in versions if place > merged_at]
        taken_back_at = None
        states = [(merged_at, before[-1] if before else change.old), *later]
        for (_, previous), (place, version) in reversed([*zip([states[0], *states], states, strict=False)]):
            if self._has(change, version):
                break
            if self._lacks(change, version) or self._undoes(Delta(previous, version), change):
                taken_back_at = place
        if taken_back_at is None or self._moved(change, taken_back_at):
            return Fate.LANDED
        return Fate.MISSING if taken_back_at == merged_at else Fate.TAKEN_BACK

    def _has(self, change: Delta, version: Version) -> bool:
        old, new = change
        if (old.path != new.path and version.path != new.path) or (old.mode != new.mode != version.mode):
            return False
        if new.blob in (old.blob, version.blob):
            return True
        if version.blob == old.blob or not self._are_text(old, new, version):
            return False
        possible = self._added(change) <= set(self._read(version.blob).splitlines())
        return possible and self._reapplied(change, version) == self._read(version.blob)

    def _lacks(self, change: Delta, version: Version) -> bool:
        old, new = change
        if version.path == old.path != new.path or version.mode == old.mode != new.mode:
            return True
        if version.blob == old.blob != new.blob:
            return True
        return self._are_text(old, new, version) and self._reapplied(change, version, "--ours") != self._read(
            version.blob
        )

    def _undoes(self, step: Delta, change: Delta) -> bool:
        """Once a neighbouring line has changed, a revert looks like a rewrite, except by the step that made it."""
        if not self._are_text(*step, *change) or not (added := self._added(change)):
            return False
        removed, put = self._added(Delta(change.new, change.old)), self._added(step)
        return added <= self._added(Delta(step.new, step.old)) and (removed <= put if removed else not put)

    def _moved(self, change: Delta, place: int) -> bool:
        """Whether the commit that took the new lines away put them all somewhere else."""
        old, new = change
        if not self._are_text(new) or (old.exists and not self._are_text(old)):
            return False
        before, after = self._history.line[place - 1 : place + 1]
        patch = self._history.repository.run("diff-tree", "-p", "-U0", before, after, env=remote.online())
        put = {line[1:].strip() for line in patch.splitlines() if line.startswith(b"+")}
        wanted = {line.strip() for line in self._added(change)} - {b""}
        return sum(len(line.split()) > 1 for line in wanted) > 1 and wanted <= put  # a lone word is found anywhere

    def _added(self, change: Delta) -> set[bytes]:
        before = self._read(change.old.blob) if change.old.exists else b""
        return set(self._read(change.new.blob).splitlines()).difference(before.splitlines())

    def _are_text(self, *versions: Version) -> bool:
        return all(version.is_file and b"\0" not in self._read(version.blob)[:8000] for version in versions)

    def _reapplied(self, change: Delta, version: Version, *flags: str) -> bytes:
        """The version with the change made once more. A conflict leaves its markers, unless `--ours`."""
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, name) for name in ("ours", "base", "theirs")]
            for file, side in zip(files, (version, *change), strict=True):
                file.write_bytes(self._read(side.blob))
            return self._history.repository.run("merge-file", "-p", *flags, *map(str, files), ok=range(128))
