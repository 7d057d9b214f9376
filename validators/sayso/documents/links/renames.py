"""Where git says that files have gone, and whether that is certain.

Git calls any two files a rename that are half alike, as two pages from one template are.
"""

import re
from collections import defaultdict
from functools import cached_property

from sayso.base.paths import basename, is_markdown, parent, stem
from sayso.documents.links.moved_paths import moved_paths
from sayso.filetree import FileTree
from sayso.git import worktree
from sayso.git.moves import Departure

_WORD = re.compile(r"[^\W_]+")
_NAMED_BY_THEIR_FOLDER = ("readme", "index", "_index", "skill", "__init__")


class Renames:
    """The renames in the last `commits` commits, or with None in all of history. Git is asked on first use."""

    def __init__(self, tree: FileTree, commits: int | None) -> None:
        self._tree = tree
        self._commits = commits
        self._verdicts: dict[Departure, bool] = {}

    @cached_property
    def chains(self) -> dict[str, tuple[Departure, ...]]:
        """By each former path, the renames that brought its file to where it is now."""
        tree = self._tree
        if not tree.repository:
            return {}
        # Going back in time, what became of the file that was at each path. A chain may end in a deletion.
        fates: dict[str, tuple[Departure, ...]] = {}
        latest_fates: dict[str, tuple[Departure, ...]] = {}
        for step in reversed(moved_paths(tree.repository, self._commits)):
            fates[step.old_path] = (step, *fates.get(step.new_path or "", ()))
            latest_fates.setdefault(step.old_path, fates[step.old_path])

        chains = {}
        for old, chain in latest_fates.items():
            new = chain[-1].new_path
            if new and tree.is_file(tree.from_top(new)) and not tree.is_file(tree.from_top(old)):
                chains[tree.from_top(old)] = chain
        return chains

    @cached_property
    def current_paths(self) -> dict[str, str]:
        """By each former path, where git thinks that its file is now."""
        return {old: self._tree.from_top(chain[-1].new_path or "") for old, chain in self.chains.items()}

    @cached_property
    def former_paths(self) -> dict[str, list[str]]:
        """By each file, where git thinks that it used to be."""
        former = defaultdict(list)
        for old, new in self.current_paths.items():
            former[new].append(old)
        return former

    def is_certain(self, former_path: str) -> bool:
        """Return whether the file that was at a path is beyond doubt the one in `current_paths`."""
        return all(self._is_same_file(step) for step in self.chains[former_path])

    def _is_same_file(self, step: Departure) -> bool:
        if step not in self._verdicts:
            assert self._tree.repository
            contents = {}
            if step.old_blob != step.new_blob:
                contents = worktree.blobs(self._tree.repository, [step.old_blob, step.new_blob])
            self._verdicts[step] = is_true_rename(step, contents)
        return self._verdicts[step]


def is_true_rename(step: Departure, contents: dict[str, bytes]) -> bool:
    """Return whether more than likeness says that two files are one. An edited file needs its two `contents`."""
    old_path = step.old_path
    new_path = step.new_path or ""
    has_same_name = _name_of(old_path) == _name_of(new_path)
    if step.has_twin and not has_same_name:
        return False
    if step.old_blob == step.new_blob:
        return True
    if step.old_blob not in contents or step.new_blob not in contents:
        return False

    old_text = contents[step.old_blob].decode(errors="replace")
    new_text = contents[step.new_blob].decode(errors="replace")
    loses_subject = (_words(old_path) - _words(new_path)) & (_words(old_text) - _words(new_text))
    gains_subject = (_words(new_path) - _words(old_path)) & (_words(new_text) - _words(old_text))
    if loses_subject and gains_subject:
        return False

    old_title = _title_words(old_text, old_path)
    new_title = _title_words(new_text, new_path)
    if has_same_name:
        return old_title <= new_title or new_title <= old_title
    # A title that is in neither name may be the template's.
    return old_title == new_title and bool(old_title & (_name_of(old_path) | _name_of(new_path)))


def _name_of(path: str) -> set[str]:
    name = stem(path)
    if name.lower() in _NAMED_BY_THEIR_FOLDER:
        name = basename(parent(path))
    return _words(name)


def _title_words(text: str, path: str) -> set[str]:
    from sayso.markdown.dialect import Dialect
    from sayso.markdown.parse import parse_text

    if not is_markdown(path):
        return set()
    return _words(parse_text(text.replace("\r\n", "\n"), path, Dialect()).title)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
