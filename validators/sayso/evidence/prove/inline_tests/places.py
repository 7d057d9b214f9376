"""The places in a source file where a test is, or could be."""

from dataclasses import dataclass, field
from typing import NamedTuple

Scope = tuple[str, ...]  # the names of the modules, classes or blocks around something, from the outside in


class Span(NamedTuple):
    """A range of bytes."""

    start: int
    end: int

    def of(self, source: bytes) -> bytes:
        return source[self.start : self.end]


@dataclass
class Places:
    """Where a file has its tests and its documentation, each under its scope followed by its own name."""

    tests: dict[Scope, Span] = field(default_factory=dict)
    documentation: dict[Scope, Span] = field(default_factory=dict)  # an empty span where there is none yet
    scope_ends: dict[Scope, int] = field(default_factory=dict)  # where a new test can go
