"""Keep a copy of the base's documents in the cache, so that a review indexes only those that have changed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import rmtree

from filelock import FileLock

from sayso.base import cache
from sayso.gate.proposal import Proposal
from sayso.project.project import Project


@contextmanager
def open_base(proposal: Proposal) -> Iterator[Project]:
    """Yield the base's documents as a project. It is a temporary one if the cache is in use or cannot be written."""
    policy = proposal.policy
    folder = cache.folder_for(proposal.repository.common_dir)  # so all worktrees share one copy
    copy = folder / "base"
    with policy.base_documents.open() as project, ExitStack() as held:
        try:
            cache.make_private(folder)
            held.enter_context(FileLock(folder / "base.lock", timeout=0))
            _mirror(project.tree.repository or project.root, copy)
        except OSError:  # a lock's timeout is one too
            opened = project
        else:
            opened = Project.rooted_at(copy / policy.prefix)
        yield opened


def _mirror(source: Path, copy: Path) -> None:
    """Make one folder equal to another. A file that is right is left alone, and so keeps its stamp."""
    copy.mkdir(exist_ok=True)
    originals = {original.name: original for original in source.iterdir()}  # a file system may ignore case
    for entry in list(copy.iterdir()):
        original = originals.get(entry.name)
        if original and _can_stay(entry, original):
            continue
        if entry.is_dir():
            rmtree(entry)
        else:
            entry.unlink()
    for original in originals.values():
        entry = copy / original.name
        if original.is_dir():
            _mirror(original, entry)
        elif not entry.exists():
            entry.write_bytes(original.read_bytes())


def _can_stay(entry: Path, original: Path) -> bool:
    if entry.is_dir():
        return original.is_dir()
    return original.is_file() and original.read_bytes() == entry.read_bytes()
