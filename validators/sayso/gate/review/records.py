"""What a reviewing agent is given, and what it is told about its findings."""

from enum import StrEnum
from typing import NamedTuple


class Basis(StrEnum):
    """Why a document is shown for a file, from the firmest reason to the weakest."""

    DECLARED = "declared"  # it names the file, or amends a document that does
    INSTRUCTIONS = "instructions"  # it holds for everything in its folder
    CITED = "cited"  # one of those or the change cites it, or it names the changed code
    WORDS = "words"  # it only shares words with the change

    @property
    def governs(self) -> bool:
        """Whether the document is known to hold for the file."""
        return self in (Basis.DECLARED, Basis.INSTRUCTIONS)

    @property
    def rank(self) -> int:
        """The place in the order of firmness, from 0."""
        return list(Basis).index(self)


class RuleTie(NamedTuple):
    """A document that may govern a file, and the reason to think so."""

    path: str
    basis: Basis
    why: str


class RuleSection(NamedTuple):
    """A quotation from a document of the base."""

    heading: str
    start_line: int
    end_line: int
    text: str  # verbatim


class RuleDocument(NamedTuple):
    """A document of the base, with the sections of it that are quoted."""

    path: str
    role: str
    changed: bool  # whether the change edits, deletes or retires it
    cautions: list[str]
    sections: list[RuleSection]
    sections_left_out: int
    command: str  # which prints all of it


class RecordTitle(NamedTuple):
    """A decision record that is not quoted, for a reader who may know it by its title."""

    path: str
    title: str
    status: str | None = None  # as written, if it is not known to be in force
    why: str | None = None  # what ties it to the change, if more than words do


class OtherRecords(NamedTuple):
    """The decision records that no file of a brief is tied to, the likeliest first."""

    listed: list[RecordTitle]
    left_out: int
    command: str | None  # which lists the folders of those left out


class BriefFile(NamedTuple):
    """A changed file, with its diff and what governs it."""

    path: str
    remarks: list[str]
    governed: bool  # by more than shared words
    rules: list[RuleTie]
    diff: list[str]  # each line after its number
    lines_left_out: int
    command: str | None  # which shows what is left out


class Brief(NamedTuple):
    """As much of a change as fits a budget, with the rules of the base that judge it."""

    headline: str
    budget: int
    tokens: int
    cautions: list[str]
    documents: list[RuleDocument]
    other_records: OtherRecords
    files: list[BriefFile]
    files_not_asked_for: int  # which `--path` leaves out
    files_skipped: int
    files_left_out: int
    command: str | None  # which shows the next files


class FindingsCheck(NamedTuple):
    """Whether a reviewer's findings cite what is really there."""

    findings: int
    without_rule: int
    faults: list[str]
