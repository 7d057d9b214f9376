"""The records for a name that a document cites, and for what became of it."""

from enum import StrEnum
from typing import Any, NamedTuple


class NameKind(StrEnum):
    """What a cited name stands for."""

    PATH = "path"
    SYMBOL = "symbol"
    COMMAND = "command"
    ADDRESS = "address"


class Doubt(StrEnum):
    """Why a name that does not resolve cannot be judged."""

    NO_HISTORY = "no-history"
    SHALLOW = "shallow-history"
    PARTIAL = "partial-history"
    LONG_HISTORY = "long-history"
    NO_PARSER = "no-parser"


class Citation(NamedTuple):
    """A name in a document. It stands at `line` and `column` exactly as it is spelt in `name`."""

    kind: str  # a `NameKind`
    name: str
    line: int
    column: int
    folder: str = ""  # where a command runs, if the text says so
    qualifier: str = ""  # a command's program, the owner of a symbol, or `link` for an address that is linked to
    workspaces: str = ""  # the patterns by which a command selects packages, with spaces between them
    is_in_prose: bool = False  # and not in a block
    is_called: bool = False  # whether brackets follow a symbol
    header_line: int = 0  # where the header of its table is, if it stands in one


class Cited(NamedTuple):
    """A citation and its document, whose path is from the repository's top."""

    document: str
    citation: Citation


class Fate(NamedTuple):
    """When a name went, and what became of it."""

    file: str  # the path itself, or the file that declared the name, from the repository's top
    commit: str = ""  # empty if the change is not committed, or is not known
    date: str = ""
    subject: str = ""
    is_uncommitted: bool = False
    successor: str = ""  # the new name
    is_certain: bool = False  # whether the successor is the one right answer
    owner: str = ""  # the class that lost a member, if others may still have one of that name


class StaleName(NamedTuple):
    """A citation of a name that is gone."""

    document: str
    citation: Citation
    fate: Fate


class StaleReport(NamedTuple):
    """The stale names of a project or of one document, and what could not be judged."""

    names: list[StaleName]
    unchecked: dict[str, int]  # by `Doubt`
    judged_links: int  # those to our own addresses, which would otherwise count as external

    @classmethod
    def unpack(cls, stored: Any) -> "StaleReport":
        """Return the report that was stored as JSON."""
        rows, unchecked, judged_links = stored
        names = [StaleName(document, Citation(*citation), Fate(*fate)) for document, citation, fate in rows]
        return cls(names=names, unchecked=unchecked, judged_links=judged_links)


NOTHING_STALE = StaleReport(names=[], unchecked={}, judged_links=0)
