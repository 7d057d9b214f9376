"""Find the decision records that a change cites, and those that name the changed code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sayso.base.paths import basename, is_markdown, parent
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.rulebook import Rulebook
from sayso.git.patches import Patch

# What a clue weighs.
_SAID_OF_THIS_EDIT = 3
_SAID_OF_THIS_FILE = 2
_SAID_OF_SOMETHING_NEAR = 1

_MOST_RECORDS_WITH_A_NAME = 2  # a name that more of them have is the project's vocabulary
_PATH_LIKE = re.compile(r"[\w./-]+")
_IDENTIFIER = re.compile(r"\w+")
_JOINT = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")  # as in `maxAge` and `max_age`, which are no words of prose


class Clue(NamedTuple):
    """A reason, firmer than shared words, to think that a record is about a changed file."""

    weight: int
    why: str


class Clues:
    """Reads the clues in one change."""

    def __init__(self, proposal: Proposal, rulebook: Rulebook) -> None:
        self._proposal = proposal
        self._from_root = proposal.policy.from_root
        self._project = rulebook.project
        self._decisions = rulebook.decisions

    def for_file(self, patch: Patch, messages: list[str]) -> dict[str, Clue]:
        """Return for each record the weight of all its clues, and the reason of the heaviest."""
        if not self._decisions.current:
            return {}
        found = defaultdict(set)
        for record, clue in (*self._citations(patch, messages), *self._mentions(patch), *self._in_whole_change.items()):
            found[record].add(clue)
        found.pop(self._from_root(patch.old.path), None)
        return {
            record: Clue(weight=sum(clue.weight for clue in clues), why=max(clues).why)
            for record, clues in found.items()
        }

    def _citations(self, patch: Patch, messages: list[str]) -> Iterator[tuple[str, Clue]]:
        path = self._from_root(patch.new.path)
        sources = {
            Clue(weight=_SAID_OF_THIS_EDIT, why=f"cited in the diff of {basename(path)}"): "\n".join(patch.lines),
            Clue(weight=_SAID_OF_THIS_EDIT, why="cited by a commit of the change"): "\n".join(messages),
        }
        if not is_markdown(path):  # a long document cites records on many subjects
            text = self._proposal.project.text_or_nothing(path)
            sources[Clue(weight=_SAID_OF_THIS_FILE, why=f"cited in {basename(path)}")] = text
        for clue, text in sources.items():
            for record in self._decisions.cited_in(text, path):
                yield record, clue

    def _mentions(self, patch: Patch) -> Iterator[tuple[str, Clue]]:
        for record, name in self._naming(self._names_of_file(patch.old.path)).items():
            yield record, Clue(weight=_SAID_OF_THIS_FILE, why=f"names {name}")
        for record, name in self._naming(_endings(parent(patch.old.path))).items():
            yield record, Clue(weight=_SAID_OF_SOMETHING_NEAR, why=f"names {name}/")
        if is_markdown(patch.new.path):
            return
        headers = [line for line in patch.lines if line.startswith("@@")]  # they name the enclosing definition
        identifiers = Counter(_IDENTIFIER.findall("\n".join(headers + patch.added + patch.removed)))
        symbols = [name for name, _ in identifiers.most_common() if _JOINT.search(name)]
        for record, name in self._naming(symbols).items():
            yield record, Clue(weight=_SAID_OF_SOMETHING_NEAR, why=f"names {name}")

    def _names_of_file(self, path: str) -> list[str]:
        names = _endings(path)
        if "." in basename(path) and self._files_by_name[basename(path)] == 1:
            names.append(basename(path))
        return names

    def _naming(self, names: list[str]) -> dict[str, str]:
        """Return the records that have one of these names nearly to themselves, each with the first such name."""
        found: dict[str, str] = {}
        for name in names:
            records = self._records_by_name.get(name, [])
            if len(records) <= _MOST_RECORDS_WITH_A_NAME:
                for record in records:
                    found.setdefault(record, name)
        return found

    @cached_property
    def _in_whole_change(self) -> dict[str, Clue]:
        """The records that the change edits or cites anywhere. Its other files may be in another brief."""
        clues: dict[str, Clue] = {}
        for patch in self._proposal.patches:
            path = self._from_root(patch.old.path)
            if path in self._decisions.current:
                clues[path] = Clue(weight=_SAID_OF_THIS_FILE, why="edited by the change")
            for record in self._decisions.cited_in("\n".join(patch.added), path):
                clues.setdefault(record, Clue(weight=_SAID_OF_SOMETHING_NEAR, why="cited elsewhere in the change"))
        return clues

    @cached_property
    def _records_by_name(self) -> dict[str, list[str]]:
        records = defaultdict(list)
        for record in sorted(self._decisions.current):
            text = self._project.text_or_nothing(record)
            paths = {word.strip("./") for word in _PATH_LIKE.findall(text)}
            for name in paths.union(_IDENTIFIER.findall(text)):
                records[name].append(record)
        return records

    @cached_property
    def _files_by_name(self) -> Counter[str]:
        return Counter(basename(file.path) for file in self._proposal.policy.files)


def _endings(path: str) -> list[str]:
    """Return the ways to write a path with at least two of its parts: `a/b/c` and `b/c`."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts) - 1)]
