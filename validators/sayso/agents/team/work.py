"""What a member is changing, and the topics that govern it."""

from collections.abc import Sequence

from sayso.base.errors import CannotTell
from sayso.gate.base import find_base, find_merge_base
from sayso.git.command import split_nul
from sayso.git.repository import Repository


def changing_paths(repository: Repository) -> list[str]:
    """Return the paths in which the worktree differs from where it left the main branch, committed or not."""
    # Not `git diff`, which would write the index.
    rows = split_nul(repository.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"))
    uncommitted = [row[len("?? ") :] for row in rows if not row.startswith("## ")]
    return sorted({*uncommitted, *_committed_paths(repository)})


def _committed_paths(repository: Repository) -> list[str]:
    try:
        start = find_merge_base(repository, find_base(repository, None), "HEAD")
    except CannotTell:  # there is no commit yet, no main branch, or none that HEAD shares a commit with
        return []
    return split_nul(repository.run("diff-tree", "-r", "-z", "--name-only", start, "HEAD"))


def topics_of(repository: Repository, paths: Sequence[str]) -> list[str]:
    """Return the topics of the documents that govern these paths, or are among them.

    A document that governs everything says nothing about what two members have in common.
    """
    if not paths:
        return []
    from sayso.documents.knowledge.base import KnowledgeBase, governing_documents
    from sayso.project.project import Project

    project = Project(repository.folder)
    knowledge = KnowledgeBase(project)
    prefix = repository.prefix_of(project.root)
    documents = set()
    for path in (path.removeprefix(prefix) for path in paths if path.startswith(prefix)):
        if path in knowledge.documents:
            documents.add(path)
        for document, glob in governing_documents(knowledge.scopes, path):
            if any(character.isalnum() for character in glob):
                documents.add(document)
    return sorted({topic for document in documents for topic in knowledge.documents[document].topics})
