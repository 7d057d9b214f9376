"""How a report cites records of the ledger, and how it carries copies of them."""

import re
from collections import defaultdict

from sayso.evidence.ledger.notes import parse_records
from sayso.evidence.ledger.record import Record
from sayso.markdown.outline import Section, TableRow

# The language of the fenced blocks in which a report carries records.
RECORDS_FENCE_LANGUAGE = "sayso-records"

_SHORTEST_ID = 8
_RECORD_ID = re.compile(
    r"(?<!commit )(?<!tree )(?<!sha )(?<!@)"  # git's ids look the same, and are told apart by what comes before
    rf"\b[0-9a-f]{{{_SHORTEST_ID},64}}\b"
)


class RecordIndex:
    """Records, to be looked up by the start of an id as a claim cites it."""

    def __init__(self, records: list[Record]) -> None:
        self._by_short_id: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            self._by_short_id[record.id[:_SHORTEST_ID]].append(record)

    def __contains__(self, record: Record) -> bool:
        return record in self._by_short_id[record.id[:_SHORTEST_ID]]

    def find(self, cited_id: str) -> Record | None:
        """Return the first record whose id starts in this way."""
        candidates = self._by_short_id[cited_id[:_SHORTEST_ID]]
        return next((record for record in candidates if record.id.startswith(cited_id)), None)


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
