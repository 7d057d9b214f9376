"""What a member is changing, and the topics that govern it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.base import config
from sayso.base.cache import digest
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import is_catch_all
from sayso.base.paths import parent
from sayso.gate.base import find_base, find_merge_base
from sayso.git.command import GitError, split_nul
from sayso.git.repository import Repository


class Changes(NamedTuple):
    """How a worktree differs from where it left the main branch, committed or not."""

    paths: list[str]  # from the top of the repository
    topics: Sequence[str] = ()
    gaps: Sequence[str] = ()  # a sentence for each part that is not known


def changed_paths(repository: Repository) -> Changes:
    """Return the changes without their topics, which take longer to find."""
    # Not `git diff`, which would write the index.
    rows = split_nul(repository.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"))
    paths = {row[len("?? ") :] for row in rows if not row.startswith("## ")}
    try:
        start = find_merge_base(repository, find_base(repository, None), "HEAD")
    except CannotTell as error:
        if not repository.resolve("HEAD"):
            return Changes(sorted(paths))
        if isinstance(error, GitError):
            raise
        gap = f"Your committed changes are left out. {error.message} Fetch the main branch, with its history."
        return Changes(sorted(paths), gaps=[gap])
    paths.update(split_nul(repository.run("diff-tree", "-r", "-z", "--name-only", start, "HEAD")))
    return Changes(sorted(paths))


def changes_with_topics(repository: Repository) -> Changes:
    """Return the changes, with the topics that govern them in any project of the repository."""
    changes = changed_paths(repository)
    folders = {repository.top / parent(path) for path in changes.paths}
    roots = {config.find_root(folder, repository.top) for folder in folders}
    if changes.paths:
        roots.add(config.find_root(repository.folder, repository.top))
    topics: set[str] = set()
    gaps = list(changes.gaps)
    for root in sorted(roots):
        prefix = repository.prefix_of(root)
        try:
            topics.update(_topics_in(root, [path[len(prefix) :] for path in changes.paths if path.startswith(prefix)]))
        except UsageError as error:
            gaps.append(f"Topics are left out. {prefix}{error.message}")
    return changes._replace(topics=sorted(topics), gaps=gaps)


def _topics_in(root: Path, paths: Collection[str]) -> Iterator[str]:
    """Yield the topics of the project's documents that govern these paths, or are among them."""
    from sayso.documents.knowledge.base import KnowledgeBase, governing_documents
    from sayso.project.project import Project

    knowledge = KnowledgeBase(Project.rooted_at(root))
    for path in paths:
        if path in knowledge.documents:
            yield from knowledge.documents[path].topics
        for document, glob in governing_documents(knowledge.scopes, path):
            if not is_catch_all(glob):  # or any two members would overlap
                yield from knowledge.documents[document].topics


def worktree_id(git_folder: Path) -> str:
    """Return what tells a worktree from the clone's others, given its own git folder."""
    return digest(git_folder.name)


def all_worktree_ids(repository: Repository) -> set[str]:
    git_folders = [repository.common_dir, *repository.common_dir.glob("worktrees/*")]
    return {worktree_id(folder) for folder in git_folders}
