"""The other projects that `[sources]` names."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.base.config import Source
from sayso.base.errors import CannotTell
from sayso.git import remote, worktree
from sayso.project.project import Project


@contextmanager
def opened(project: Project, source: Source) -> Iterator[Project]:
    """Raises `SaysoError` if the source cannot be read. A fetched one is gone when the block ends."""
    if source.git:
        with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
            remote.check_out(source.git, source.ref, Path(scratch))
            yield _at(Path(scratch, source.folder), cached=False)
    else:
        # A linked worktree may lie anywhere, and its neighbours are not those that the setting means.
        top = project.tree.repository
        start = worktree.primary(top) / project.root.relative_to(top) if top else project.root
        yield _at(start / Path(source.folder).expanduser(), cached=True)


def _at(folder: Path, *, cached: bool) -> Project:
    if not folder.is_dir():
        raise CannotTell("source-unreadable", "Its folder does not exist.", "Clone it there, or correct `[sources]`.")
    project = Project.rooted_at(folder, cached=cached)
    if not project.pages:
        raise CannotTell("source-unreadable", "It holds no documents.", "Check it out, or correct `[sources]`.")
    return project
