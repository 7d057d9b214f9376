"""How often each file was changed and repaired of late. Commits are counted, not days, so the answer never drifts."""

import re
from collections import Counter
from typing import NamedTuple

from sayso.git.command import fields
from sayso.git.repository import Repository

COMMITS = 1000

_REPAIR = re.compile(r"(?i)\b(?:fix(?:e[sd])?|bug(?:fix)?|hotfix|revert|regression)\b")
_SETTINGS = ("-c", "log.showSignature=false", "-c", "log.showRoot=true", "-c", "diff.relative=false")


class History(NamedTuple):
    changes: Counter[str]
    repairs: Counter[str]
    commits: int


def read(repository: Repository, commit: str) -> History:
    flags: tuple[str, ...] = (
        "--no-merges",
        "--no-renames",
        "--name-only",
        "-z",
        "--format=%x00/%s",
        f"--max-count={COMMITS}",
    )
    flags += ("--encoding=UTF-8", "--ignore-submodules=none")
    changes, repairs, commits, is_repair = Counter[str](), Counter[str](), 0, False
    for field in fields(repository.run(*_SETTINGS, "log", *flags, commit, "--", timeout=600)):
        if field.startswith("/"):  # as no path does
            commits, is_repair = commits + 1, bool(_REPAIR.search(field))
        elif path := field.removeprefix("\n"):
            changes[path] += 1
            repairs[path] += is_repair
    return History(changes, repairs, commits)
