"""How a report cites records of the ledger, and how it carries copies of them."""

import re

from sayso.evidence.ledger.notes import parse_records
from sayso.evidence.ledger.record import Record
from sayso.markdown.outline import Section, TableRow

# The language of the fenced blocks in which a report carries records.
RECORDS_FENCE_LANGUAGE = "sayso-records"

_RECORD_ID = re.compile(
    r"(?<!commit )(?<!tree )(?<!sha )(?<!@)"  # git's ids look the same, and are told apart by what comes before
    r"\b[0-9a-f]{8,64}\b"
)


def cited_record_ids(claim: TableRow) -> list[str]:
    """Return the record ids that a claim gives as its evidence. Each may be only the start of an id."""
    return _RECORD_ID.findall(claim.text("evidence").lower())


def carried_records(sections: dict[str, Section]) -> list[Record]:
    """Return the records that a report carries in its fenced blocks."""
    lines = []
    for section in sections.values():
        for language, block in section.fences:
            if language == RECORDS_FENCE_LANGUAGE:
                lines.extend(block.text.split("\n"))
    return parse_records(lines).records
