"""Opening the source projects that `[sources]` names."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.base.config import SourceProject
from sayso.base.errors import CannotTell
from sayso.git import remote
from sayso.git.worktree_list import primary_top
from sayso.project.project import Project


@contextmanager
def open_source_project(project: Project, source: SourceProject) -> Iterator[Project]:
    """Open a source project, or raise `SaysoError` if it cannot be read.

    A source with a git URL is fetched into a temporary folder, which is gone when the block ends.
    """
    if source.git:
        with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
            remote.check_out(source.git, source.ref, Path(scratch))
            yield _project_at(Path(scratch, source.folder), cached=False)
    else:
        # A linked worktree may lie anywhere, and its neighbours are not those that the setting means.
        folder = _root_in_primary_worktree(project) / Path(source.folder).expanduser()
        yield _project_at(folder, cached=True)


def _root_in_primary_worktree(project: Project) -> Path:
    top = project.tree.repository
    if not top:
        return project.root
    return primary_top(top) / project.root.relative_to(top)


def _project_at(folder: Path, *, cached: bool) -> Project:
    if not folder.is_dir():
        raise CannotTell("source-unreadable", "Its folder does not exist.", "Clone it there, or correct `[sources]`.")
    project = Project.rooted_at(folder, cached=cached)
    if not project.pages:
        raise CannotTell("source-unreadable", "It holds no documents.", "Check it out, or correct `[sources]`.")
    return project
