"""What git knows about the files of a worktree. Paths are from its top."""

import re
from pathlib import Path

from sayso.base.paths import basename
from sayso.git.command import GitError, fields, git

_DEFAULT_BRANCHES = ("HEAD", "main", "master", "trunk")
_ADDED_CLAIM = re.compile(r"(?im)^\+\W*supersedes\b.*\n(?:\+ *- .*\n)*")
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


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


def moves(top: Path, commits: int | None) -> list[tuple[str, str | None]]:
    """Each path that went away, with its new name if it was renamed.

    Oldest first, from the last `commits` commits (or all) and then the index.
    """
    flags = ("-z", "--raw", "--no-abbrev", "--find-renames", "--diff-filter=RD")
    try:
        revisions = git(top, "rev-list", "--reverse", "--topo-order", f"--max-count={commits or -1}", "HEAD", "--")
        committed = git(top, "diff-tree", "--stdin", "-r", "--no-commit-id", *flags, stdin=revisions)
        staged = git(top, "diff-index", "--cached", *flags, "HEAD", "--")
    except GitError:
        return []  # no commits yet, or a partial clone without the content: renames are only ever a hint
    rows, found = iter(fields(committed + staged)), []
    for facts in rows:
        old, new = next(rows), next(rows) if " R" in facts else None
        found.append((old, None if facts.split()[2] in _EMPTY_BLOBS else new))  # git pairs up any two empty files
    return found


def primary(top: Path) -> Path:
    """The top of the repository's first worktree."""
    if (top / ".git").is_dir():
        return top
    first, kind, *_ = fields(git(top, "worktree", "list", "--porcelain", "-z"))
    folder = Path(first.removeprefix("worktree "))
    return folder if kind != "bare" and (folder / ".git").exists() else top  # a submodule lists its git folder


def changed_upstream(top: Path) -> tuple[str | None, set[str], str]:
    """The default branch's tracking ref as last fetched, and since HEAD left it: its changed files, its new claims."""
    patterns = [f"refs/remotes/*/{name}" for name in _DEFAULT_BRANCHES]
    try:
        rows = git(top, "for-each-ref", "--format=%(refname) %(symref)", *patterns).decode(errors="replace")
        if not (refs := [row.split() for row in rows.splitlines()]):
            return None, set(), ""
        *_, best = min(refs, key=lambda ref: ("/origin/" not in ref[0], _DEFAULT_BRANCHES.index(basename(ref[0]))))
        diff = ("diff", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", f"HEAD...{best}")
        changed = fields(git(top, *diff, "-z", "--name-only"))
        documents = [path for path in changed if path.endswith((".md", ".mdx"))][:200]
        patch = git(top, *diff, "-U0", "--", *documents).decode(errors="replace") if documents else ""
    except GitError:
        return None, set(), ""  # no commits, or no history in common
    return best.removeprefix("refs/remotes/"), set(changed), "".join(_ADDED_CLAIM.findall(patch))
