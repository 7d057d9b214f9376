"""The records for what a document states about its status and its successors."""

from enum import Enum, auto
from typing import NamedTuple

from sayso.documents.knowledge.vocabulary import Role


class Stage(Enum):
    """How far a decision has come. The members are in the order in which a decision can reach them."""

    NOT_YET = auto()
    CURRENT = auto()
    ENDED = auto()
    NEVER_HELD = auto()

    @property
    def role(self) -> Role:
        """The role that this stage implies."""
        if self is Stage.CURRENT:
            return Role.CANONICAL
        if self is Stage.NOT_YET:
            return Role.DRAFT
        return Role.HISTORICAL


class Status(NamedTuple):
    """A document's status as it is written, and the stage that it stands for, if that is known."""

    stage: Stage | None
    text: str
    line: int  # 0 if the document states none, and being merged is acceptance


class Change(Enum):
    """What a later document does to an earlier one."""

    REPLACES = auto()
    REPLACES_PART = auto()  # an amendment that says outright that the rest stays in force
    AMENDS = auto()
    UNSURE = auto()  # there are words of change, and it is not clear what they change


class Claim(NamedTuple):
    """A document's statement that it changes `reference`, or is changed by it."""

    is_successor: bool  # whether the reference names the later document
    reference: str
    line: int
    strict: bool = False  # made with one of Sayso's own keys, so that it must resolve
    change: Change = Change.REPLACES
    in_prose: bool = False  # as opposed to the front matter and the header
    assumes_order: bool = False  # it is a claim only if the document that it takes for the later one is so
    label: str = ""  # of the link, which may still have the right number when its target is stale
    gloss: str = ""  # the words after the reference, which may be its title or may name a part of it
    sentence: str = ""


class Body(NamedTuple):
    """What the running text of a decision record says."""

    banner: Status | None  # a sentence at the top that ends the record
    claims: list[Claim]


class Statement(NamedTuple):
    """A key and its text, from the front matter or from the opening of a document."""

    key: str  # as `normal_key` gives it
    text: str
    line: int
