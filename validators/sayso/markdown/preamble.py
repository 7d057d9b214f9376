"""What a decision record says of itself under its title: as a bullet, a bold line, a table row or a section."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sayso.markdown.page import Field, Heading

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_KEYS = (
    r"status[ _-]notes?|(?:status|withdrawal|deprecation|rejection)[ _-]reason|(?:current |decision |adr |rfc )?status"
    r"|state|(?:super[sc]eded|replaced|obsoleted)[ _-]by|super[sc]edes|replaces|obsoletes"
)
_KEY = re.compile(_KEYS, re.IGNORECASE)
_LEAD = r"[ \t>]*+(?:[-*+][ \t]++)?"
_LABELLED = re.compile(rf"{_LEAD}[*_]*+({_KEYS})(?:[*_]*+[ \t]*+:[*_]*+|\*\*|__)[ \t]*+(.*)", re.IGNORECASE)
# "Superseded by X", "**Note:** this decision has been replaced by X"
_SENTENCE = re.compile(
    rf"{_LEAD}[^\w\[]*+(?:(?:note|warning|deprecated|update)\W++)?"
    r"(?:(?:this|it)(?: (?:adr|rfc|decision|document|record|proposal|page))? (?:is|was|has been) (?:now )?[*_]*)?"
    r"((?:super[sc]eded|replaced|obsoleted)[*_]* by|super[sc]edes)[*_]*+ ++(.+)",
    re.IGNORECASE,
)
_OTHER_COLUMN = re.compile(r"date|authors?|deciders|owner|created|super[sc]ede.*", re.IGNORECASE)
_SEPARATOR = re.compile(r" [|·] |<br ?/?>")
_CONTINUATION = re.compile(r"[ \t]+(?:[-*+] +)?(\S.*)")
_PREAMBLE_LINES, _SECTION_LINES, _PREAMBLE_SIZE = 60, 20, 6000
_SIGNS = ("stat", "super", "replace", "obsolete", "reason")
_FRONT_SECTIONS = ("metadata", "meta", "links")
_LONGEST_KEY = 24


def fields(scan: "Scan", headings: Sequence[Heading], body_line: int) -> list[Field]:
    # Some series title their records at the second level.
    end = next((heading.line for heading in headings[1:]), body_line + _PREAMBLE_LINES)
    if headings and headings[0].level > 1 and _KEY.fullmatch(headings[0].text):
        end = headings[0].line
    end = min(end, body_line + _PREAMBLE_LINES)
    top = scan.original[:_PREAMBLE_SIZE].split("\n", end - 1)[: end - 1]
    lowered = "\n".join(top).lower()
    found = list(_stated(scan, top, 1)) if any(sign in lowered for sign in _SIGNS) else []
    for index, heading in enumerate(headings[:40]):
        name = heading.text[:_LONGEST_KEY].lower().rstrip(": ")
        if name in _FRONT_SECTIONS or (index <= 4 and _KEY.match(name)):
            following = headings[index + 1].line if index + 1 < len(headings) else heading.line + _SECTION_LINES
            last = min(following - 1, heading.line + _SECTION_LINES)
            found += _section(scan, heading, scan.original.split("\n", last)[heading.line : last])
    return found


def _section(scan: "Scan", heading: Heading, lines: list[str]) -> Iterator[Field]:
    name = heading.text.rstrip(": ")
    if name.lower() in _FRONT_SECTIONS:
        yield from _stated(scan, lines, heading.line + 1)
    elif inline := _LABELLED.fullmatch(name):  # "## Status: accepted"
        yield Field(inline[1], inline[2], heading.line)
    elif _KEY.fullmatch(name):
        key = name
        yield from _stated(scan, [line * line.startswith("|") for line in lines], heading.line + 1)
        for number, line in enumerate(lines, heading.line + 1):
            text = re.sub(r"^[ \t>]*(?:[-*+] +(?:\[[xX]\] +)?)?", "", line).rstrip()
            if re.search(r"\w", text) and not text.startswith(("<!--", "|", "[ ]")) and not scan.in_code(number):
                labelled = _LABELLED.fullmatch(text)
                yield Field(labelled[1], labelled[2], number) if labelled else Field(key, text, number)
                key = "status-line" if key.lower().endswith(("status", "state")) else key


def _stated(scan: "Scan", lines: list[str], first: int) -> Iterator[Field]:
    for index, line in enumerate(lines):
        if line.lstrip().startswith("|"):
            found = list(_in_table(lines, index))
        elif match := _LABELLED.fullmatch(line):
            found = [(match[1], _with_continuation(match[2], line, lines[index + 1 :]), index)]
        elif len(parts := _SEPARATOR.split(line)) > 1:  # "Date: ... | Status: ..."
            found = [(match[1], match[2], index) for match in map(_LABELLED.fullmatch, parts) if match]
        elif match := _SENTENCE.fullmatch(line):
            found = [(re.sub(r"[*_]", "", match[1]), match[2], index)]
        else:
            continue
        if not scan.in_code(first + index):
            yield from (Field(key, value.strip(), first + at) for key, value, at in found)


def _with_continuation(value: str, line: str, rest: list[str]) -> str:
    indent = len(line) - len(line.lstrip())
    for following in rest:
        more = _CONTINUATION.fullmatch(following[indent:])
        if not more:
            break
        value += f" {more[1]}"
    return value


def _in_table(lines: list[str], index: int) -> Iterator[tuple[str, str, int]]:
    """The key is in a row's first cell, or in the header of a table that has one row."""
    row, below, values, further = (_cells(lines[at]) if at < len(lines) else [] for at in range(index, index + 4))
    keys = [cell.strip("*_: ") for cell in row]
    is_header = bool(below) and not "".join(below).strip(":- ")
    if is_header and not further and any(_OTHER_COLUMN.fullmatch(key) for key in keys):
        yield from ((key, value, index + 2) for key, value in zip(keys, values, strict=False) if _KEY.fullmatch(key))
    elif len(row) == 2 and _KEY.fullmatch(keys[0]):
        yield keys[0], row[1], index


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().strip("|").split("|")] if line.lstrip().startswith("|") else []
