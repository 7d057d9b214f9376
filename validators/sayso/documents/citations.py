"""How a report cites records, and carries them."""

import re

from sayso.evidence.ledger.notes import contents
from sayso.evidence.ledger.record import Record
from sayso.markdown.outline import Row, Section

FENCE = "sayso-records"

_ID = re.compile(r"(?<!commit )(?<!tree )(?<!sha )(?<!@)\b[0-9a-f]{8,64}\b")


def citations(claim: Row) -> list[str]:
    return _ID.findall(claim.text("evidence").lower())


def carried(sections: dict[str, Section]) -> list[Record]:
    blocks = (block.text for section in sections.values() for language, block in section.fences if language == FENCE)
    return contents(line for block in blocks for line in block.split("\n")).records
