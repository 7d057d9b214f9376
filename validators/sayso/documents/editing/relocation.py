"""Where each path ends up when a file or folder moves."""

from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.base.paths import is_within


class Relocation(NamedTuple):
    """The move of one file or folder from `old` to `new`."""

    old: str
    new: str

    def affects(self, path: str) -> bool:
        """Return whether a path is what moves, or lies in it."""
        return is_within(path, self.old)

    def apply(self, path: str) -> str:
        """Return a path as it is after the move."""
        if not self.affects(path):
            return path
        return self.new + path[len(self.old) :]

    def unspellable(self, reference: str, file: str) -> SaysoError:
        """Return the refusal of a new name that a kind of reference in `file`, such as "A pin", cannot express."""
        message = f"{reference} in {file} could not name {self.new}, as it would read a part of that name as syntax."
        return SaysoError("unsafe-move", message, "Choose a name of letters, digits and hyphens.")
