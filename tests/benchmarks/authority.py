"""How right `route` is about what holds, on labelled series: python -m tests.benchmarks.authority [--misses] FOLDER...

Each folder has `records/` and `labels.json`:

    {"folder": "docs/adr", "has_statuses": true,
     "records": {"0001-x.md": {"state": "in-force", "replaced_by": [], "amended_by": ["0009-z.md"], "doubtful": false}}}

A state is in-force, proposed, ended, rejected or no-record.
Each record is asked for at the default limit: by its title, or by its file's name if others have the same title.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso import Project
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.lookup import series_and_name
from sayso.documents.routing.router import route

STALE = "replaced, and canonical without its successor"
SUCCESSOR = "successor listed"
AMENDMENT = "amending record listed"
NAMED = "amending record named as such, or as a sign"
RETIRED = "in force, and called history"
EXTRA_AMENDMENT = "amendments shown that the labels lack"
EXTRA_SIGN = "unsure signs shown that the labels lack"
FIGURES = (STALE, SUCCESSOR, AMENDMENT, NAMED, RETIRED, EXTRA_AMENDMENT, EXTRA_SIGN)


class Observation(NamedTuple):
    figure: str
    counts: bool
    is_doubtful: bool
    subject: str

    @property
    def is_miss(self):
        return self.counts != (self.figure in (SUCCESSOR, AMENDMENT, NAMED))


def lay_out(series: Path, root: Path) -> dict[str, dict]:
    """Copy a series to where it is in its repository, and return its labels by those paths."""
    labels = json.loads((series / "labels.json").read_text())
    folder = Path(labels["folder"])
    shutil.copytree(series / "records", root / folder, dirs_exist_ok=True)
    if not labels["has_statuses"]:
        (root / "sayso.toml").write_text(f"decisions.accepted_when_merged = [{json.dumps(folder.as_posix())}]\n")
    time.sleep(0.2)  # a file that has only just been written would be indexed again for every task
    records = {}
    for name, label in labels["records"].items():
        for key in ("replaced_by", "amended_by"):
            label[key] = [(folder / other).as_posix() for other in label.get(key, [])]
        records[(folder / name).as_posix()] = label
    return records


def with_successors(paths: list[str], labels: dict[str, dict]) -> set[str]:
    """Return these records and all that replace them by the labels, since a route gives the end of a chain."""
    found = set(paths)
    pending = list(paths)
    while pending:
        unseen = set(labels.get(pending.pop(), {}).get("replaced_by", [])) - found
        found |= unseen
        pending += unseen
    return found


def named_changers(knowledge: KnowledgeBase, path: str) -> list[str]:
    """Return the records that are said to change this one. Others may be listed merely for sharing its words."""
    signs = [sign.new for sign in knowledge.amendments.signs.get(path, [])]
    return knowledge.succession.successors.get(path, []) + knowledge.amendments.amended_by.get(path, []) + signs


def observe(root: Path, labels: dict[str, dict]) -> Iterator[Observation]:
    project = Project.rooted_at(root)
    knowledge = KnowledgeBase(project)
    titles = Counter(document.title for document in knowledge.documents.values())
    for path, label in labels.items():
        if label["state"] == "no-record" or path not in knowledge.documents:
            continue
        task = knowledge.documents[path].title
        if titles[task] > 1:
            _, task = series_and_name(path)
        listed = {document.path: document for document in route(project, task).documents}
        shown = listed.get(path)
        doubtful = label.get("doubtful", False)
        if label["replaced_by"]:
            has_successor = bool(with_successors(label["replaced_by"], labels) & listed.keys())
            is_canonical = shown is not None and shown.role == "canonical"
            yield Observation(STALE, is_canonical and not has_successor, doubtful, path)
            yield Observation(SUCCESSOR, has_successor, doubtful, path)
        for amender in label["amended_by"]:
            is_listed = bool(with_successors([amender], labels) & listed.keys())
            yield Observation(AMENDMENT, is_listed, doubtful, f"{path} by {amender}")
            yield Observation(NAMED, amender in named_changers(knowledge, path), doubtful, f"{path} by {amender}")
        if label["state"] == "in-force":
            yield Observation(RETIRED, knowledge.roles[path] == "historical", doubtful, path)
        if shown:
            labelled = label["replaced_by"] + label["amended_by"]
            for figure, others in ((EXTRA_AMENDMENT, shown.amended_by), (EXTRA_SIGN, shown.maybe_changed_by)):
                yield from (
                    Observation(figure, other not in labelled, doubtful, f"{path} by {other}") for other in others
                )


def share(observations: list[Observation]) -> str:
    count = sum(observation.counts for observation in observations)
    return f"{count} of {len(observations)} ({count / max(len(observations), 1):.1%})"


def main():
    parser = argparse.ArgumentParser(description="Score `sayso route` on labelled series of decision records.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list each miss")
    arguments = parser.parse_args()

    observations: list[Observation] = []
    for series in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SAYSO_CACHE_DIR"] = f"{scratch}/cache"
            root = Path(scratch, "project")
            found = observe(root, lay_out(series, root))
            observations += [each._replace(subject=f"{series.name}: {each.subject}") for each in found]

    print(f"{'':48}{'all labels':24}without doubtful ones")
    for figure in FIGURES:
        of_figure = [observation for observation in observations if observation.figure == figure]
        certain = [observation for observation in of_figure if not observation.is_doubtful]
        print(f"{figure:48}{share(of_figure):24}{share(certain)}")
    if arguments.misses:
        for miss in sorted(observation for observation in observations if observation.is_miss):
            print(f"MISS {miss.figure}: {miss.subject}{' (doubtful)' if miss.is_doubtful else ''}")


if __name__ == "__main__":
    main()
