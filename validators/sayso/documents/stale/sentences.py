"""What the words around a cited name say about whether it should exist."""

import re

from sayso.documents.stale.records import Citation

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s")
_STARTS_A_BLOCK = re.compile(r"\s*(?:$|[-*+] |\d+[.)] |[|#]|```|~~~)")
_FARTHEST_WORD = 300  # characters from the name
_LONGEST_LIST = 50  # lines
_TELLS_OF_CHANGE = re.compile(
    r"""
    \b (?: (?:was|were|been|got|now|since|we) \ (?:\w+\ )?
           (?:removed|deleted|renamed|replaced|moved|dropped|retired|merged|split|superseded|named
             |called(?!\ (?:by|from|with)))
         | (?:removed|deleted|dropped|renamed|deprecated)\ (?:in|since)\ (?:\w+\ )?\W?v?\d
         | renamed\ (?:from|to) | formerly | previously | originally | historically
         | no\ longer | if\ (?:it\ exists|present|there\ is\ one)
         | used\ to\ (?:be|live|have) | (?:is|are)\ (?:gone|deprecated|removed|retired) | there\ is\ no\ (?:\w+\ )?`
         | (?:older|earlier|previous|prior)\ (?:versions?|releases?) | prior\ to\ v?\d | (?:before|until)\ v?\d+\.\d
         | the\ (?:old|former|removed|deleted|retired)\ (?:\w+\ )?`
       )
    | \( (?:removed|deleted|was\ ) | ~~\S
    """,
    re.IGNORECASE | re.VERBOSE,
)
_OLD = re.compile(r"\b(?:old|before|previous|original|former|removed|deprecated|was|from)\b", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[ \t>]*(?:[-*+] |\d+[.)] |$)")
_LISTS_THE_OLD = re.compile(r"\b(?:removed|deleted|deprecated|renamed|no longer)\b.*:\W*$", re.IGNORECASE)
_READERS_OWN = re.compile(r"\b[Yy]our (?:own |\w+'s )?`|\b(?:[Ii]n|to|of) your (?:own )?(?:project|app|application)\b")
_MAY_BE_ABSENT = re.compile(
    r"""
    \b (?: (?:creat|generat|sav|produc|remov|delet|replac|deprecat|renam)(?:e|es|ed|ing) | writ(?:e|es|ten) | outputs?
         | add | new | old | legacy | never | not | don't | instead | your | e\.g | example | such\ as | called | named
       ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def sentence_around(lines: list[str], citation: Citation, *, only_its_cell: bool = False) -> str:
    """Return a citation's sentence, which may be wrapped over the lines next to it. Its code spans are left empty."""
    index = citation.line - 1
    if not citation.is_in_prose or index >= len(lines):
        return ""
    line = lines[index]
    before = line[: citation.column - 1]
    after = line[citation.column - 1 + len(citation.name) :]
    is_row = bool(citation.header_line)
    if index > 0 and not (is_row or _STARTS_A_BLOCK.match(line) or lines[index - 1].startswith("#")):
        before = f"{lines[index - 1]} {before}"
    if index + 1 < len(lines) and not (is_row or _STARTS_A_BLOCK.match(lines[index + 1])):
        after = f"{after} {lines[index + 1].strip()}"
    if only_its_cell and is_row:
        before, after = before.rpartition("|")[2], after.partition("|")[0]
    start = _SENTENCE_END.split(before[-_FARTHEST_WORD:])[-1]
    end = _SENTENCE_END.split(after[:_FARTHEST_WORD])[0]
    return re.sub(r"`[^`]*`", "``", start + end)


def tells_of_change(lines: list[str], citation: Citation, successor: str) -> bool:
    """Return whether a citation's sentence, or its row of a table, itself says that the name has gone."""
    if not citation.is_in_prose or citation.line > len(lines):
        return False
    line = lines[citation.line - 1]
    if successor and f"`{successor}" in line.replace(citation.name, "") and f"`{citation.name}" in line:
        return True
    if _OLD.search(_column_title(lines, citation)) or _LISTS_THE_OLD.search(_lead_in(lines, citation)):
        return True
    return bool(_TELLS_OF_CHANGE.search(sentence_around(lines, citation)))


def is_the_readers_own(sentence: str) -> bool:
    """Return whether a sentence speaks of a file as one that the reader has."""
    return bool(_READERS_OWN.search(sentence))


def allows_absence(sentence: str) -> bool:
    """Return whether a sentence has a word with which one may name something that does not exist."""
    return bool(_MAY_BE_ABSENT.search(sentence))


def _column_title(lines: list[str], citation: Citation) -> str:
    """Return the title of the column of a table in which a citation stands, if it stands in one."""
    if not citation.header_line:
        return ""
    titles = _cells(lines[citation.header_line - 1])
    row_up_to_it = lines[citation.line - 1][: citation.column]
    position = len(_cells(row_up_to_it)) - 1
    return titles[position] if position < len(titles) else ""


def _cells(row: str) -> list[str]:
    return row.lstrip(" \t>").removeprefix("|").split("|")


def _lead_in(lines: list[str], citation: Citation) -> str:
    """Return the line before the list in which a citation stands, or else its own line up to it."""
    index = citation.line - 1
    if not _LIST_ITEM.match(lines[index]):
        return lines[index][: citation.column - 1][-_FARTHEST_WORD:]
    earlier = reversed(lines[max(index - _LONGEST_LIST, 0) : index])
    return next((line[-_FARTHEST_WORD:] for line in earlier if not _LIST_ITEM.match(line)), "")
