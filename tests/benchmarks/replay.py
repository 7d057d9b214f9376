"""Routing as an agent meets it, beside ripgrep: python -m tests.benchmarks.replay REPOSITORY...

Each task (see `replay_tasks`) is asked in a checkout of the parent of its commit, so neither the documents nor the
history know the answer. With `--today` it is asked of the latest commit instead, whose documents hold the answer.
The repositories are only read. It needs `rg` on the PATH.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from sayso.documents.routing.packing import estimate_tokens
from tests.benchmarks.replay_tasks import Task, all_tasks, edited_lines, git, sample, surviving_lines

BUDGET = 2000
LIMIT = 10
RAREST_WORDS = 3
FILES_READ = 5
CONTEXT_LINES = 3

Trial = tuple[Task, set[tuple[str, int]]]  # a task, and the path and number of each line that answers it


class Answer(NamedTuple):
    """What a tool gave for a task."""

    ranking: list[str]
    lines: set[tuple[str, int]]  # the path and number of each line that it showed within the budget
    tokens: int


class Score(NamedTuple):
    """How well one tool did on one task."""

    repository: str
    commit: str
    tool: str
    rank: int  # of the first right page; 0 if there is none
    answer_in_budget: bool  # whether it showed a line that answers the task
    tokens: int


def ask_sayso(command: str, checkout: Path, text: str, files: list[str]) -> Answer:
    options = ["--json", f"--limit={LIMIT}", f"--budget={BUDGET}", *(f"--path={file}" for file in files)]
    environment = os.environ | {"SAYSO_CACHE_DIR": str(checkout.parent / f"cache-{hash(command):x}")}
    arguments = [*shlex.split(command), "route", *options, "--", text]
    route = json.loads(subprocess.check_output(arguments, cwd=checkout, env=environment))
    lines = set()
    for document in route["documents"]:
        for section in document["sections"]:
            numbers = range(section["start_line"], section["end_line"] + 1)
            lines.update((document["path"], number) for number in numbers)
    return Answer(ranking=[document["path"] for document in route["documents"]], lines=lines, tokens=route["tokens"])


def ask_ripgrep(checkout: Path, text: str) -> Answer:
    """Search for the task's rarest words, and rank the files by their matching lines.

    The budget goes to those lines and their neighbours. The tokens are those of reading the first files whole.
    """
    words = sorted(set(re.findall(r"\w{3,}", text.lower())))
    matches = [lines for lines in (matching_lines(checkout, word) for word in words) if lines]
    matches.sort(key=len)
    numbers: dict[str, set[int]] = defaultdict(set)
    for lines in matches[:RAREST_WORDS]:
        for path in lines:
            numbers[path] |= lines[path]

    ranking = sorted(numbers, key=lambda path: (-len(numbers[path]), path))[:LIMIT]
    texts = {path: (checkout / path).read_text(encoding="utf-8", errors="replace") for path in ranking}
    tokens = sum(estimate_tokens(texts[path]) for path in ranking[:FILES_READ])
    return Answer(ranking=ranking, lines=set(lines_within_budget(texts, numbers)), tokens=tokens)


def matching_lines(checkout: Path, word: str) -> dict[str, set[int]]:
    """Return the numbers of the lines that hold a word, for each Markdown file that has any."""
    options = ("--no-config", "--type=markdown", "--ignore-case", "--line-number", "--only-matching", "--null")
    search = subprocess.run(["rg", *options, "--", word, "."], cwd=checkout, stdout=subprocess.PIPE, check=False)
    if search.returncode not in (0, 1):  # 1 means that nothing matches
        search.check_returncode()
    lines = defaultdict(set)
    for path, number in re.findall(r"^\./(.*)\0(\d+):", os.fsdecode(search.stdout), re.MULTILINE):
        lines[path].add(int(number))
    return lines


def lines_within_budget(texts: dict[str, str], matches: dict[str, set[int]]) -> Iterator[tuple[str, int]]:
    spent = 0
    for path, text in texts.items():
        for number, line in enumerate(text.split("\n"), 1):
            if matches[path].isdisjoint(range(number - CONTEXT_LINES, number + CONTEXT_LINES + 1)):
                continue
            spent += estimate_tokens(line)
            if spent > BUDGET:
                return
            yield path, number


def trials_at_parents(checkout: Path, *, count: int, seed: int) -> Iterator[Trial]:
    """Move the checkout to the parent of each task's commit. The answer is the lines that the commit then edited."""
    for task in sample(all_tasks(checkout), count=count, seed=seed):
        git(checkout, "checkout", "--quiet", "--force", "--detach", f"{task.commit}^")
        yield task, edited_lines(checkout, task)


def trials_today(checkout: Path, *, count: int, seed: int) -> Iterator[Trial]:
    """Stay at the latest commit. The answer is the lines that a task's commit wrote, and that are still there."""
    git(checkout, "checkout", "--quiet", "--force")
    tasks = [task for task in all_tasks(checkout) if surviving_lines(checkout, task)]
    for task in sample(tasks, count=count, seed=seed):
        # Without its files, since today's history holds the task's own commit.
        yield task._replace(files=[]), surviving_lines(checkout, task)


def answers(checkout: Path, task: Task, commands: dict[str, str]) -> Iterator[tuple[str, Answer]]:
    yield "ripgrep", ask_ripgrep(checkout, task.text)
    for name, command in commands.items():
        yield name, ask_sayso(command, checkout, task.text, files=[])
        if task.files:
            yield f"{name} --path", ask_sayso(command, checkout, task.text, files=task.files)


def replay(repository: Path, trials: Callable[[Path], Iterator[Trial]], commands: dict[str, str]) -> Iterator[Score]:
    """Score each tool on each task. One checkout serves them all, so that the caches stay warm."""
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Path(scratch, "checkout")
        git(repository, "clone", "--quiet", "--shared", "--no-checkout", ".", str(checkout))
        git(checkout, "remote", "remove", "origin")  # its branches are the future
        for task, answer_lines in trials(checkout):
            for tool, answer in answers(checkout, task, commands):
                ranks = [rank for rank, path in enumerate(answer.ranking, 1) if path in task.pages]
                yield Score(
                    repository=repository.name,
                    commit=task.commit,
                    tool=tool,
                    rank=min(ranks, default=0),
                    answer_in_budget=bool(answer_lines & answer.lines),
                    tokens=answer.tokens,
                )


def report(title: str, scores: list[Score]) -> None:
    print(title)
    for tool in dict.fromkeys(score.tool for score in scores):
        own = [score for score in scores if score.tool == tool]
        recall = mean(0 < score.rank <= 5 for score in own)
        mrr = sum(1 / score.rank for score in own if score.rank) / len(own)
        in_budget = mean(score.answer_in_budget for score in own)
        tokens = median(score.tokens for score in own)
        figures = f"recall@5 {recall:.3f}  MRR {mrr:.3f}  answer-in-budget {in_budget:.3f}  median tokens {tokens:,.0f}"
        print(f"  {tool:16}{len(own):4} tasks  {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY", help="a clone with its history")
    parser.add_argument("--tasks", type=int, default=40, help="how many to take from each repository")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--today", action="store_true", help="ask at the latest commit, and not at each task's parent")
    parser.add_argument("--old", metavar="COMMAND", help="another release of Sayso, to compare with")
    parser.add_argument("--scores", type=Path, metavar="FILE", help="where to write every score, as JSON")
    options = parser.parse_args()
    if not shutil.which("rg"):
        parser.error("ripgrep is not on the PATH. Install it.")
    commands = {"sayso": shlex.quote(str(Path(sys.executable).with_name("sayso")))}
    if options.old:
        commands["old"] = options.old

    choose_trials = trials_today if options.today else trials_at_parents
    trials = partial(choose_trials, count=options.tasks, seed=options.seed)

    everything: list[Score] = []
    for repository in options.repositories:
        scores = list(replay(repository.resolve(), trials, commands))
        head = git(repository, "rev-parse", "--short=8", "HEAD").strip()
        report(f"{repository.name} at {head}", scores)
        everything += scores
    report("All", everything)
    if options.scores:
        options.scores.write_text(json.dumps([score._asdict() for score in everything]))


if __name__ == "__main__":
    main()
