"""What git knows about the files of a worktree. Paths are from its top."""

from pathlib import Path

from sayso.git import GitError, fields, git


def ignored(top: Path) -> set[str]:
    """The untracked files and folders that git ignores. What is in such a folder is not listed."""
    output = git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {path.rstrip("/") for path in fields(output)}


def not_checked_out(top: Path) -> set[str]:
    """Tracked paths whose content may be absent: submodules, and what a sparse checkout leaves out."""
    absent = set()
    for entry in fields(git(top, "ls-files", "-z", "--stage", "-t")):
        facts, _, path = entry.partition("\t")
        if facts.startswith("S ") or " 160000 " in facts:
            absent.add(path)
    return absent


def renames(top: Path, commits: int | None) -> list[tuple[str, str]]:
    """Old and new paths, oldest first, from the last `commits` commits (or all) and then the index."""
    flags = ("-z", "--name-status", "--find-renames", "--diff-filter=R")
    try:
        revisions = git(top, "rev-list", "--reverse", "--topo-order", f"--max-count={commits or -1}", "HEAD", "--")
        committed = git(top, "diff-tree", "--stdin", "-r", "--no-commit-id", *flags, stdin=revisions)
        staged = git(top, "diff-index", "--cached", *flags, "HEAD", "--")
    except GitError:
        return []  # no commits yet, or a partial clone without the content: renames are only ever a hint
    rows = fields(committed + staged)
    return list(zip(rows[1::3], rows[2::3], strict=True))
