"""What happens when a little code stands for more than can be followed. It never passes as unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager

from sayso.base.errors import CannotTell


class TooComplex(CannotTell):
    """Following some code would go over a limit, which the message names."""

    def __init__(self, message: str) -> None:
        super().__init__("too-complex", message, "Simplify that code, or list it under `exclude` in sayso.toml.")


@contextmanager
def limited_nesting(subject: str) -> Iterator[None]:
    """Raise `TooComplex` where imports, members or expressions nest deeper than Python's stack allows."""
    try:
        yield
    except RecursionError as error:
        raise TooComplex(f"The imports or definitions of {subject} are nested too deeply to follow.") from error
