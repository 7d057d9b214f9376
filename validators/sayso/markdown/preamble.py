"""What a decision record says of itself under its title: as a bullet, a bold line, a table row or a section."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from sayso.markdown.page import Heading, PreambleField
from sayso.markdown.preamble_keys import FOREIGN_STATUS_KEYS, RELATION_KEYS

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_KEYS = (
    r"status[ _-]notes?"
    r"|(?:status|withdrawal|deprecation|rejection)[ _-]reason"
    r"|(?:current |decision |adr |rfc )?status|state"
    rf"|{FOREIGN_STATUS_KEYS}|{RELATION_KEYS}"
)
_KEY = re.compile(_KEYS, re.IGNORECASE)
# Every key holds one of these, and looking for them is quicker than trying the patterns on each line.
_KEY_FRAGMENTS = (
    "stat",
    "super",
    "replace",
    "obsolete",
    "reason",
    "amend",
    "revise",
    "refine",
    *(key for key in FOREIGN_STATUS_KEYS.split("|") if "stat" not in key),
)
_QUOTE_OR_BULLET = r"[ \t>]*+(?:[-*+][ \t]++)?"
# Most pages need neither of the next two, which are slow to compile, so that is left to their first use.
# "Status: accepted", "- **Status** accepted"
_LABELLED_LINE = (
    rf"(?i){_QUOTE_OR_BULLET}[*_]*+(?P<key>{_KEYS})"
    r"(?:[*_]*+[ \t]*+[:\N{FULLWIDTH COLON}][*_]*+|\*\*|__)[ \t]*+(?P<text>.*)"
)
# "Superseded by X", "**Note:** this decision has been replaced by X"
_SENTENCE = (
    rf"(?i){_QUOTE_OR_BULLET}[^\w\[]*+(?:(?:note|warning|deprecated|update)\W++)?"
    r"(?:(?:this|it)(?: (?:adr|rfc|decision|document|record|proposal|page))? (?:is|was|has been) (?:now )?[*_]*)?"
    r"(?P<key>(?:super[sc]eded|replaced|obsoleted)[*_]* by|super[sc]edes)[*_]*+ ++(?P<text>.+)"
)
_METADATA_COLUMN = re.compile(r"date|authors?|deciders|owner|created|super[sc]ede.*", re.IGNORECASE)
_FIELD_SEPARATOR = re.compile(r" [|·] |<br ?/?>")
_CONTINUATION = re.compile(r"[ \t]+(?:[-*+] +)?(?P<text>\S.*)")
_LINE_MARKERS = re.compile(r"^[ \t>]*(?:[-*+] +(?:\[[xX]\] +)?)?")  # of a quote, a bullet and a ticked box
# A line that ends so, or one that starts so, is a piece of a wrapped sentence.
_UNFINISHED_LINE = re.compile(r"(?:[,(\N{EM DASH}]|\b(?:by|in|of|and|the|see)|^.{50,}[^.!?:\s])$")
_CONTINUING_LINE = re.compile(r"[a-z(]")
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
    for index in _lines_with_key_fragments(preamble):
        fields += _fields_outside_code(scan, preamble, index, index + 1)

    for index, heading in enumerate(headings[:_MAX_METADATA_HEADINGS]):
        name = heading.text[:_MAX_KEY_LENGTH].lower().rstrip(": ")
        is_key = index < _MAX_KEY_HEADINGS and _KEY.match(name)
        is_late_status = name == "status" and heading.level <= 2 and not _has_status(fields)
        if name in _METADATA_SECTIONS or is_key or is_late_status:
            fields += _fields_in_section(scan, heading, _section_lines(scan, headings, index))
    return fields


def read_broken_front_matter(data: str, first_line: int) -> list[PreambleField]:
    """Return the statements in front matter that does not parse, as far as single lines show them."""
    fields = []
    for number, line in enumerate(data[:_MAX_PREAMBLE_CHARACTERS].split("\n"), first_line):
        key, _, text = line.partition(":")
        if _KEY.fullmatch(key) or key.lower() == "role":
            fields.append(PreambleField(key=key, text=text.strip().strip("\"'"), line=number))
    return fields


def _lines_with_key_fragments(lines: list[str]) -> list[int]:
    """Return the index of each line that may hold a key."""
    lowered = "\n".join(lines).lower()
    indexes = set()
    for fragment in _KEY_FRAGMENTS:
        offset = lowered.find(fragment)
        while offset != -1:
            indexes.add(lowered.count("\n", 0, offset))
            offset = lowered.find(fragment, offset + 1)
    return sorted(indexes)


def _has_status(fields: list[PreambleField]) -> bool:
    return any(field.key.lower().endswith("status") for field in fields)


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
    labelled = re.fullmatch(_LABELLED_LINE, name)  # "## Status: accepted"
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
    for number, text in _unwrapped(lines, first_line):
        if not re.search(r"\w", text) or text.startswith(("|", "[ ]")) or scan.in_code(number):
            continue
        labelled = re.fullmatch(_LABELLED_LINE, text.replace("\n", " "))
        if labelled:
            yield PreambleField(key=labelled["key"], text=labelled["text"], line=number)
        else:
            yield PreambleField(key=key, text=text, line=number)
        if re.search(rf"(?:status|state|{FOREIGN_STATUS_KEYS})$", key.lower()):
            key = "status-line"  # only the first line is the status itself


def _unwrapped(lines: list[str], first_line: int) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line, together with the lines that its sentence runs on to."""
    without_comments = re.sub(r"(?s)<!--.*?(?:-->|$)", lambda match: "\n" * match[0].count("\n"), "\n".join(lines))
    start = first_line
    pieces: list[str] = []
    for number, line in enumerate(without_comments.split("\n"), first_line):
        if pieces and not _runs_on(pieces[-1], line):
            yield start, "\n".join(pieces)
            pieces = []
        if not pieces:
            start = number
        pieces.append(_LINE_MARKERS.sub("", line).rstrip())
    yield start, "\n".join(pieces)


def _runs_on(previous: str, line: str) -> bool:
    """Return whether a line continues the sentence of the one before."""
    text = line.lstrip(" \t>")
    if not previous or not text or re.match(r"[-*+] |[|#]|[*_]*[A-Za-z][A-Za-z_ -]{0,24}[*_]*:(?!//)", text):
        return False
    return bool(_CONTINUING_LINE.match(text) or _UNFINISHED_LINE.search(previous.rstrip()))


def _fields_in_lines(scan: "Scan", lines: list[str], first_line: int) -> Iterator[PreambleField]:
    for index, line in enumerate(lines):
        if line:
            yield from _fields_outside_code(scan, lines, index, first_line + index)


def _fields_outside_code(scan: "Scan", lines: list[str], index: int, number: int) -> list[PreambleField]:
    fields = _fields_starting_at(lines, index, number)
    if fields and scan.in_code(number):
        return []
    return fields


def _fields_starting_at(lines: list[str], index: int, number: int) -> list[PreambleField]:
    """Return what `lines[index]` states. Its line in the document is `number`."""
    line = lines[index]
    if line.lstrip().startswith("|"):
        return _fields_in_table(lines, index, number)

    labelled = re.fullmatch(_LABELLED_LINE, line)
    if labelled:
        text = " ".join([labelled["text"], *_continuation(line, lines[index + 1 :])])
        return [PreambleField(key=labelled["key"], text=text.strip(), line=number)]

    parts = _FIELD_SEPARATOR.split(line)
    if len(parts) > 1:  # "Date: ... | Status: ..."
        matches = [re.fullmatch(_LABELLED_LINE, part) for part in parts]
        return [PreambleField(key=match["key"], text=match["text"].strip(), line=number) for match in matches if match]

    sentence = re.fullmatch(_SENTENCE, line)
    is_mid_sentence = index > 0 and not lines[index - 1].startswith("#") and _runs_on(lines[index - 1], line)
    if sentence and not is_mid_sentence:
        key = re.sub(r"[*_]", "", sentence["key"])
        text = " ".join([sentence["text"], *_continuation(line, lines[index + 1 :])])
        return [PreambleField(key=key, text=text.strip(), line=number)]
    return []


def _continuation(line: str, following_lines: list[str]) -> Iterator[str]:
    """Yield the text of the next lines, for as long as they are indented deeper than `line` or its sentence runs on."""
    indent = len(line) - len(line.lstrip())
    for previous, following in pairwise([line, *following_lines]):
        continued = _CONTINUATION.fullmatch(following[indent:])
        if continued:
            yield continued["text"]
        elif _runs_on(previous, following):
            yield following.lstrip(" \t>")
        else:
            return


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
