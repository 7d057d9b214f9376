"""Deriving tasks from a repository's commits. The rules are the benchmark's own, and share no code with the ranking.

A commit is a task if it is one of the latest 3,000 without merges, changed one to eight source files, and edited one
or two pages of documentation and no other. Its subject is the task, and those pages are the right answers.
"""

import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

COMMITS = 3000
MOST_FILES = 8
MOST_PAGES = 2
FEWEST_WORDS = 3
SHORTEST_ANSWER = 30  # characters of a line

PAGE = re.compile(r"(?:^|/)(?:docs?|documentation|www|content)/.*\.mdx?$")
NEWS = re.compile(r"change.?log|release|blog|posts/|news|history", re.IGNORECASE)
SOURCE = re.compile(r"\.(?:go|rs|py|[cm]?[jt]sx?|java|kt|rb|c|cc|cpp|h|cs|php|swift)$")
NOT_SOURCE = re.compile(
    r"(?:^|/)(?:docs?|www|website|_*tests?_*|testdata|playground|vendor|examples?)/|test_|[._](?:test|spec|pb)\.|generated"
)
CHORE = re.compile(
    r"(?:docs?|chore|ci|build|tests?|style|revert|bump|release|prepare|merge)\b|.*\btypos?\b", re.IGNORECASE
)
LABELS = re.compile(r"^(?:feat|fix|refactor|perf)(?:\(.*?\))?!?: *|\(?#\d+\)?", re.IGNORECASE)
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
ADDED_LINE = re.compile(r"^\+(?!\+\+ )(.*)", re.MULTILINE)


class Task(NamedTuple):
    """What a commit set out to do, and the pages that it turned out to concern."""

    commit: str
    text: str
    files: list[str]
    pages: list[str]


def git(repository: Path, *args: str) -> str:
    output = subprocess.run(["git", "-C", repository, *args], check=True, stdout=subprocess.PIPE).stdout
    return output.decode(errors="replace")


def all_tasks(repository: Path) -> list[Task]:
    """Return the repository's tasks, oldest first."""
    options = ("--no-merges", "--no-renames", "--name-status", f"--max-count={COMMITS}", "--format=%x00%H %s")
    entries = git(repository, "log", *options).split("\0")[1:]
    return [task for task in map(_task_of, reversed(entries)) if task]


def sample(tasks: list[Task], *, count: int, seed: int) -> list[Task]:
    """Return a seeded sample of the tasks, in their order."""
    chosen = random.Random(seed).sample(range(len(tasks)), min(count, len(tasks)))
    return [tasks[position] for position in sorted(chosen)]


def _task_of(entry: str) -> Task | None:
    header, *rows = entry.strip().split("\n")
    commit, _, subject = header.partition(" ")
    statuses = {row[2:]: row[0] for row in rows if row}
    files = [path for path in statuses if SOURCE.search(path) and not NOT_SOURCE.search(path)]
    pages = [path for path in statuses if PAGE.search(path) and not NEWS.search(path)]
    text = LABELS.sub("", subject).strip()

    if CHORE.match(subject) or len(text.split()) < FEWEST_WORDS:
        return None
    if not (0 < len(files) <= MOST_FILES and 0 < len(pages) <= MOST_PAGES):
        return None
    if any(statuses[page] != "M" for page in pages):
        return None  # a page that is new cannot be found beforehand
    return Task(commit=commit, text=text, files=files, pages=pages)


def edited_lines(repository: Path, task: Task) -> set[tuple[str, int]]:
    """Return the page and number of each line that the commit changed or wrote next to, as its parent has them."""
    lines = set()
    for page in task.pages:
        for start, length in HUNK.findall(_patch(repository, task, page)):
            count = int(length or 1)
            if count == 0:
                count = 2  # an insertion, which stands between this line and the next
            lines.update((page, int(start) + offset) for offset in range(count))
    return lines


def surviving_lines(checkout: Path, task: Task) -> set[tuple[str, int]]:
    """Return the page and number of each line that the commit wrote, and that the checkout still has just once."""
    lines = set()
    for page in task.pages:
        if not (checkout / page).is_file():
            continue
        text = (checkout / page).read_text(encoding="utf-8", errors="replace")
        today = [line.strip() for line in text.split("\n")]
        for added in ADDED_LINE.findall(_patch(checkout, task, page)):
            line = added.strip()
            if len(line) >= SHORTEST_ANSWER and today.count(line) == 1:
                lines.add((page, today.index(line) + 1))
    return lines


def _patch(repository: Path, task: Task, page: str) -> str:
    return git(repository, "diff-tree", "--patch", "--unified=0", task.commit, "--", page)
