"""Undoing the steps of a journal, without touching what someone else has written since.

Each step is undone only if its effect is there, so an undo that is itself cut short can simply be run again.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from sayso.base.errors import SaysoError
from sayso.project.writing.journal import Journal
from sayso.project.writing.renaming import exists_as_spelt, rename_to_free_name
from sayso.project.writing.steps import MakeFolder, MovePath, RemoveFolder, Step, WriteFile
from sayso.project.writing.swapping import ChangedMeanwhile, content_of, give_to_owner_of_parent, swap_content


def undo(journal: Journal, *, refused: Step | None = None) -> list[str]:
    """Undo a change and close its journal. Return a sentence for each path that could not be put back.

    `refused` is the last step, if that is known not to have been taken.
    """
    try:
        conflicts = _Undoing(journal).run(refused)
    except OSError as error:
        message = f"An unfinished `{journal.header.command}` could not be undone: {error.filename}: {error.strerror}."
        fix = "Remove the cause, and run `sayso recover`. `sayso recover --keep` leaves the files as they are."
        raise SaysoError("write-failed", message, fix) from error
    journal.close()
    return conflicts


class _Undoing:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._conflicts: list[str] = []
        # For each file that someone else has changed, the first step that wrote it.
        self._not_put_back: dict[Path, WriteFile] = {}

    def run(self, refused: Step | None) -> list[str]:
        steps = list(self._journal.steps)
        if steps and steps[-1] is refused:
            steps.pop()
            if isinstance(refused, WriteFile):
                self._clear_spare(refused)

        for step in reversed(steps):
            match step:
                case WriteFile():
                    self._undo_write(step)
                case MovePath():
                    self._undo_move(step)
                case MakeFolder(path):
                    with suppress(OSError):  # it was never made, or someone has put something into it
                        path.rmdir()
                case RemoveFolder(path) if not os.path.lexists(path):
                    path.mkdir(parents=True)
                    give_to_owner_of_parent(path)

        for step in self._not_put_back.values():
            self._report_changed_file(step)
        return sorted(self._conflicts)

    def _undo_write(self, step: WriteFile) -> None:
        self._clear_spare(step)
        self._not_put_back.pop(step.path, None)
        if content_of(step.path) == step.before:
            return
        if not step.path.parent.is_dir():
            self._not_put_back[step.path] = step
            return
        spare = self._journal.spare_beside(step.path)
        try:
            swap_content(step.path, step.after, step.before, spare=spare, access=step.access)
        except ChangedMeanwhile:
            self._not_put_back[step.path] = step
        self._clear_spare(step)

    def _undo_move(self, step: MovePath) -> None:
        old = self._journal.name_of(step.path)
        new = self._journal.name_of(step.to)
        old_exists = exists_as_spelt(step.path)
        new_exists = exists_as_spelt(step.to)
        if old_exists and new_exists:
            self._conflicts.append(f"Both {old} and {new} exist now, and both stay.")
        elif new_exists:
            step.path.parent.mkdir(parents=True, exist_ok=True)
            rename_to_free_name(step.to, step.path)
        elif not old_exists:
            self._conflicts.append(f"{old} was moved to {new}, and someone has taken it from there.")

    def _clear_spare(self, step: WriteFile) -> None:
        """Remove what a swap has left beside a file, and keep it if it is someone's work."""
        spare = self._journal.spare_beside(step.path)
        content = content_of(spare)
        if content is None:
            return
        if not self._is_own_version(step.path, content):
            name = self._journal.name_of(step.path)
            kept = self._keep(step.path, content)
            self._conflicts.append(f"{name} was saved just as Sayso wrote it. That version is in {kept}.")
        spare.unlink()

    def _is_own_version(self, path: Path, content: bytes) -> bool:
        """Return whether the journal has this content for the file. A kill may have left only its start."""
        versions = []
        for step in self._journal.steps:
            if isinstance(step, WriteFile) and step.path == path:
                versions += [step.before or b"", step.after or b""]
        return any(version.startswith(content) for version in versions)

    def _report_changed_file(self, step: WriteFile) -> None:
        sentence = f"{self._journal.name_of(step.path)} does not hold what Sayso wrote, so it stays as it is."
        if step.before is not None:
            sentence += f" What it held before Sayso's change is in {self._keep(step.path, step.before)}."
        self._conflicts.append(sentence)

    def _keep(self, path: Path, content: bytes) -> Path:
        """Save a version of a file beside the journal, and return where. Sayso never deletes it."""
        folder = self._journal.file.with_name(f"kept-{self._journal.header.id}")
        folder.mkdir(mode=0o700, exist_ok=True)
        give_to_owner_of_parent(folder)
        candidates = (folder / f"{number}-{path.name}" for number in count(1))
        kept = next(candidate for candidate in candidates if content_of(candidate) in (None, content))
        kept.write_bytes(content)
        return kept
