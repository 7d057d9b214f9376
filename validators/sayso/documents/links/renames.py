"""Where git says that files have gone."""

from collections import defaultdict
from functools import cached_property

from sayso.filetree import FileTree
from sayso.git import worktree


class Renames:
    """The renames in the last `commits` commits, or with None in all of history. Git is asked on first use."""

    def __init__(self, tree: FileTree, commits: int | None) -> None:
        self._tree = tree
        self._commits = commits

    @cached_property
    def current_paths(self) -> dict[str, str]:
        """By each former path, where its file is now, through any chain of renames."""
        tree = self._tree
        if not tree.repository:
            return {}
        # Going back in time, what became of the file that was at each path. None is a deletion.
        fates: dict[str, str | None] = {}
        latest_fates: dict[str, str | None] = {}
        for old, new in reversed(worktree.moved_paths(tree.repository, self._commits)):
            fates[old] = fates.get(new, new) if new else None
            latest_fates.setdefault(old, fates[old])
        renamed = {tree.from_top(old): tree.from_top(new) for old, new in latest_fates.items() if new}
        return {old: new for old, new in renamed.items() if tree.is_file(new) and not tree.is_file(old)}

    @cached_property
    def former_paths(self) -> dict[str, list[str]]:
        """By each file, where it used to be."""
        former = defaultdict(list)
        for old, new in self.current_paths.items():
            former[new].append(old)
        return former
