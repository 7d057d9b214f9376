"""What a decision record says of itself under its title: as a bullet, a bold line, a table row or a section."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sayso.markdown.page import Heading, PreambleField

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_KEYS = (
    r"status[ _-]notes?"
    r"|(?:status|withdrawal|deprecation|rejection)[ _-]reason"
    r"|(?:current |decision |adr |rfc )?status|state"
    r"|(?:super[sc]eded|replaced|obsoleted)[ _-]by"
    r"|super[sc]edes|replaces|obsoletes"
)
_KEY = re.compile(_KEYS, re.IGNORECASE)
# Every key holds one of these, and looking for them is quicker than trying the patterns on each line.
_KEY_FRAGMENTS = ("stat", "super", "replace", "obsolete", "reason")
_QUOTE_OR_BULLET = r"[ \t>]*+(?:[-*+][ \t]++)?"
# "Status: accepted", "- **Status** accepted"
_LABELLED_LINE = re.compile(
    rf"{_QUOTE_OR_BULLET}[*_]*+(?P<key>{_KEYS})(?:[*_]*+[ \t]*+:[*_]*+|\*\*|__)[ \t]*+(?P<text>.*)", re.IGNORECASE
)
# "Superseded by X", "**Note:** this decision has been replaced by X"
_SENTENCE = re.compile(
    rf"{_QUOTE_OR_BULLET}[^\w\[]*+(?:(?:note|warning|deprecated|update)\W++)?"
    r"(?:(?:this|it)(?: (?:adr|rfc|decision|document|record|proposal|page))? (?:is|was|has been) (?:now )?[*_]*)?"
    r"(?P<key>(?:super[sc]eded|replaced|obsoleted)[*_]* by|super[sc]edes)[*_]*+ ++(?P<text>.+)",
    re.IGNORECASE,
)
_METADATA_COLUMN = re.compile(r"date|authors?|deciders|owner|created|super[sc]ede.*", re.IGNORECASE)
_FIELD_SEPARATOR = re.compile(r" [|·] |<br ?/?>")
_CONTINUATION = re.compile(r"[ \t]+(?:[-*+] +)?(?P<text>\S.*)")
_LINE_MARKERS = re.compile(r"^[ \t>]*(?:[-*+] +(?:\[[xX]\] +)?)?")  # of a quote, a bullet and a ticked box
_METADATA_SECTIONS = ("metadata", "meta", "links")

_MAX_PREAMBLE_LINES = 60
_MAX_PREAMBLE_CHARACTERS = 6000
_MAX_SECTION_LINES = 20
_MAX_KEY_LENGTH = 24
# How many of a document's first headings may open a section of metadata, and how many may be a key.
_MAX_METADATA_HEADINGS = 40
_MAX_KEY_HEADINGS = 5


def read_fields(scan: "Scan", headings: Sequence[Heading], body_line: int) -> list[PreambleField]:
    """Return the statements about status and succession at the top of a document, and in sections named for them."""
    fields: list[PreambleField] = []
    line_count = _preamble_end(headings, body_line) - 1
    preamble = scan.original[:_MAX_PREAMBLE_CHARACTERS].split("\n", line_count)[:line_count]
    lowered = "\n".join(preamble).lower()
    if any(fragment in lowered for fragment in _KEY_FRAGMENTS):
        fields += _fields_in_lines(scan, preamble, first_line=1)

    for index, heading in enumerate(headings[:_MAX_METADATA_HEADINGS]):
        name = heading.text[:_MAX_KEY_LENGTH].lower().rstrip(": ")
        if name in _METADATA_SECTIONS or (index < _MAX_KEY_HEADINGS and _KEY.match(name)):
            fields += _fields_in_section(scan, heading, _section_lines(scan, headings, index))
    return fields


def _preamble_end(headings: Sequence[Heading], body_line: int) -> int:
    """Return the first line after the preamble.

    The first heading is the title, whatever its level: some series title their records at the second level.
    """
    limit = body_line + _MAX_PREAMBLE_LINES
    is_untitled = headings and headings[0].level > 1 and _KEY.fullmatch(headings[0].text)
    if is_untitled:
        return min(headings[0].line, limit)
    if len(headings) > 1:
        return min(headings[1].line, limit)
    return limit


def _section_lines(scan: "Scan", headings: Sequence[Heading], index: int) -> list[str]:
    """Return the first lines under one of the headings."""
    heading_line = headings[index].line
    limit = heading_line + _MAX_SECTION_LINES
    next_heading_line = headings[index + 1].line if index + 1 < len(headings) else limit
    last_line = min(next_heading_line - 1, limit)
    return scan.original.split("\n", last_line)[heading_line:last_line]


def _fields_in_section(scan: "Scan", heading: Heading, lines: list[str]) -> Iterator[PreambleField]:
    name = heading.text.rstrip(": ")
    first_line = heading.line + 1
    labelled = _LABELLED_LINE.fullmatch(name)  # "## Status: accepted"
    if name.lower() in _METADATA_SECTIONS:
        yield from _fields_in_lines(scan, lines, first_line)
    elif labelled:
        yield PreambleField(key=labelled["key"], text=labelled["text"], line=heading.line)
    elif _KEY.fullmatch(name):
        table_lines = [line if line.startswith("|") else "" for line in lines]
        yield from _fields_in_lines(scan, table_lines, first_line)
        yield from _fields_under_key(scan, name, lines, first_line)


def _fields_under_key(scan: "Scan", key: str, lines: list[str], first_line: int) -> Iterator[PreambleField]:
    """Yield each line of prose in a section whose heading is a key, such as `## Status`."""
    for number, line in enumerate(lines, first_line):
        text = _LINE_MARKERS.sub("", line).rstrip()
        if not re.search(r"\w", text) or text.startswith(("<!--", "|", "[ ]")) or scan.in_code(number):
            continue
        labelled = _LABELLED_LINE.fullmatch(text)
        if labelled:
            yield PreambleField(key=labelled["key"], text=labelled["text"], line=number)
        else:
            yield PreambleField(key=key, text=text, line=number)
        if key.lower().endswith(("status", "state")):
            key = "status-line"  # only the first line is the status itself


def _fields_in_lines(scan: "Scan", lines: list[str], first_line: int) -> Iterator[PreambleField]:
    for index, line in enumerate(lines):
        if not line:
            continue
        number = first_line + index
        fields = _fields_starting_at(lines, index, number)
        if fields and not scan.in_code(number):
            yield from fields


def _fields_starting_at(lines: list[str], index: int, number: int) -> list[PreambleField]:
    """Return what `lines[index]` states. Its line in the document is `number`."""
    line = lines[index]
    if line.lstrip().startswith("|"):
        return _fields_in_table(lines, index, number)

    labelled = _LABELLED_LINE.fullmatch(line)
    if labelled:
        text = " ".join([labelled["text"], *_continuation(line, lines[index + 1 :])])
        return [PreambleField(key=labelled["key"], text=text.strip(), line=number)]

    parts = _FIELD_SEPARATOR.split(line)
    if len(parts) > 1:  # "Date: ... | Status: ..."
        matches = [_LABELLED_LINE.fullmatch(part) for part in parts]
        return [PreambleField(key=match["key"], text=match["text"].strip(), line=number) for match in matches if match]

    sentence = _SENTENCE.fullmatch(line)
    if sentence:
        key = re.sub(r"[*_]", "", sentence["key"])
        return [PreambleField(key=key, text=sentence["text"].strip(), line=number)]
    return []


def _continuation(line: str, following_lines: list[str]) -> Iterator[str]:
    """Yield the text of the next lines, for as long as they are indented deeper than `line`."""
    indent = len(line) - len(line.lstrip())
    for following in following_lines:
        continued = _CONTINUATION.fullmatch(following[indent:])
        if not continued:
            return
        yield continued["text"]


def _fields_in_table(lines: list[str], index: int, number: int) -> list[PreambleField]:
    """The key is in a row's first cell, or in the header of a table that has one row."""
    row = _cells(lines, index)
    keys = [cell.strip("*_: ") for cell in row]
    row_below = _cells(lines, index + 1)
    is_header = bool(row_below) and not "".join(row_below).strip(":- ")
    if is_header and not _cells(lines, index + 3) and any(_METADATA_COLUMN.fullmatch(key) for key in keys):
        pairs = zip(keys, _cells(lines, index + 2), strict=False)
        return [PreambleField(key=key, text=text, line=number + 2) for key, text in pairs if _KEY.fullmatch(key)]
    if len(row) == 2 and _KEY.fullmatch(keys[0]):
        return [PreambleField(key=keys[0], text=row[1], line=number)]
    return []


def _cells(lines: list[str], index: int) -> list[str]:
    """Return the cells of a line, or none if there is no table row at that index."""
    if index >= len(lines) or not lines[index].lstrip().startswith("|"):
        return []
    return [cell.strip() for cell in lines[index].strip().strip("|").split("|")]
