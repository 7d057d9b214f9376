"""Splitting a text into sentences, and reducing each to a shape that patterns can read."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from sayso.base.wording import shortened
from sayso.documents.knowledge.claims.references import Mention, find_mentions
from sayso.documents.knowledge.claims.rewording import in_usual_words
from sayso.documents.knowledge.lookup import SeriesNumber, number_of, series_and_name
from sayso.documents.knowledge.statements import Change, Claim

REF = "<ref>"
SELF = "<self>"

_LONGEST_SENTENCE = 1000  # characters that are read
_LONGEST_QUOTATION = 240
_MAY_NAME_A_RECORD = re.compile(r"\][(\]]|\.md|[A-Za-z]{2}[\s_#-]{0,2}\d|\b0\d\d")
_DIGIT = re.compile(r"\d")
_LINK = r"\[(?P<label>[^\[\]]*+)\]\([^()]*+\)"
_CODE_OR_QUOTATION = r'`[^`]*+`|"[^"]{0,300}+"|“[^”]{0,300}+”'
_UNBREAKABLE = re.compile(rf"{_LINK}|{_CODE_OR_QUOTATION}|\b(?:e\.g|i\.e|vs|cf|etc)\.")
_BOUNDARY = re.compile(
    r"""
    (?<=[.!?])\s+(?![a-z\d(]) | 。 | [ ][|·][ ]
    | \n(?=[A-Z][A-Za-z_ -]{0,24}:)                                     # the next field of a header
    | \n(?=(?:Super[sc]ede|Replace|Amend|Refine|Relate|Extend)[sd]\b)
    | (?<![a-z])\n(?=[A-Z][\w -]{0,24}:)                                # "ADR 7: ...", unless a sentence runs on to it
    """,
    re.VERBOSE,
)
_THIS_RECORD = re.compile(
    r"\b(?:this|the present)(?: (?:architecture|design|whole|entire))? "
    r"(?:decision record|adr|madr|rfc|rfd|[a-z][ei]p|record|decision|document|proposal|page|one"
    r"|change|amendment|standard|version of the \w+)\b"
)

_PLAIN_CHARACTERS = str.maketrans(
    {
        "*": "",
        "<": "",
        ">": "",
        "_": " ",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{FULLWIDTH SEMICOLON}": "; ",
        "\N{FULLWIDTH LEFT PARENTHESIS}": "(",
        "\N{FULLWIDTH RIGHT PARENTHESIS}": ")",
    }
)


class Place(Enum):
    """Where in a record a sentence stands."""

    FIELD = auto()  # the front matter, the header or the Status section
    OPENING = auto()  # above the first ordinary section
    BODY = auto()


class Sentence(NamedTuple):
    """A sentence. Its shape has `<self>` for the record itself, and `<ref>` for each of the mentions."""

    shape: str
    mentions: list[Mention]
    text: str
    line: int
    place: Place
    preceding: str = ""  # the shape of the sentence before it in its paragraph
    following: str = ""  # the next sentence of its paragraph, in lower case
    heading: str = ""  # of its section, in lower case
    is_quoted: bool = False  # it is in a block quote, as a note that was added later often is

    def mentions_between(self, start: int, end: int) -> list[Mention]:
        """Return the mentions in a stretch of the shape."""
        first = self.shape.count(REF, 0, start)
        return self.mentions[first : first + self.shape.count(REF, start, end)]

    def claim(self, mention: Mention, change: Change, **details: Any) -> Claim:
        """Return a claim that this sentence makes about one of its mentions."""
        return Claim(
            reference=mention.target,
            label=mention.label,
            line=self.line,
            change=change,
            in_prose=self.place is not Place.FIELD,
            sentence=self.quotation,
            **details,
        )

    @property
    def quotation(self) -> str:
        """The sentence as a reader sees it, on one line and cut short."""
        text = " ".join(re.sub(_LINK, r"\g<label>", self.text).split())
        return shortened(text, _LONGEST_QUOTATION)


def read_sentences(text: str, *, path: str, line: int, place: Place) -> Iterator[Sentence]:
    """Yield the sentences of a text that starts on `line` of the record at `path`.

    In the body, only those that name a record are worth the time.
    """
    masked = _UNBREAKABLE.sub(lambda match: "X" * len(match[0]), text)
    start = 0
    previous = ""
    for boundary in [*_BOUNDARY.finditer(masked), None]:
        end, next_start = boundary.span() if boundary else (len(text), len(text))
        written = text[start:end][:_LONGEST_SENTENCE]
        if place is not Place.BODY or _names_a_record(written):
            shape, mentions = _shape(written, path, in_field=place is Place.FIELD)
            preceding = ""
            if mentions and previous.endswith("."):
                preceding, _ = _shape(previous, path, in_field=place is Place.FIELD)
            yield Sentence(
                shape=shape,
                mentions=mentions,
                text=written,
                line=line,
                place=place,
                preceding=preceding,
                following=text[next_start : next_start + _LONGEST_QUOTATION].partition(". ")[0].lower(),
            )
        previous = written
        line += text.count("\n", start, next_start)
        start = next_start


def may_name_a_record(text: str) -> bool:
    """Return False for a text that surely names no record. Most have no link and no number, which is quickly seen."""
    if "]" not in text and ".md" not in text and not _DIGIT.search(text):
        return False
    return bool(_MAY_NAME_A_RECORD.search(text))


def _names_a_record(sentence: str) -> bool:
    if not may_name_a_record(sentence):
        return False
    own_words = _UNBREAKABLE.sub(_without_quoted_words, sentence)
    return any(find_mentions(own_words, in_field=False))


def _shape(text: str, path: str, *, in_field: bool) -> tuple[str, list[Mention]]:
    text = _UNBREAKABLE.sub(_without_quoted_words, text)
    pieces = []
    mentions = []
    position = 0
    for mention in find_mentions(text, in_field=in_field):
        pieces.append(_plain(text[position : mention.start]))
        position = mention.end
        if _is_own_name(mention, path):
            pieces.append(SELF)
        else:
            pieces.append(REF)
            mentions.append(mention)
    pieces.append(_plain(text[position:]))

    shape = _THIS_RECORD.sub(SELF, " ".join("".join(pieces).split()))
    return in_usual_words(shape.replace(f"[{REF}]", REF)), mentions


def _without_quoted_words(match: re.Match[str]) -> str:
    """Empty a code span or a quotation, whose words are not the record's own, unless it holds just a name."""
    if match[0][0] not in '`"“':
        return match[0]
    inner = match[0][1:-1]
    mention = None
    if _MAY_NAME_A_RECORD.search(inner):
        mention = next(find_mentions(inner, in_field=False), None)
    is_other_file = "/" in inner and not inner.endswith((".md", ".mdx"))
    if mention and mention.end - mention.start == len(inner) and not is_other_file:
        return inner
    return "`code`" if match[0][0] == "`" else '"quote"'


def _plain(text: str) -> str:
    text = re.sub(_LINK, r"\g<label>", text)
    return text.translate(_PLAIN_CHARACTERS).lower()


def _is_own_name(mention: Mention, path: str) -> bool:
    own_name, own_number = _name_and_number(path)
    _, name = series_and_name(mention.target.partition("#")[0])
    if name == own_name:
        return True
    written = re.fullmatch(r"[A-Za-z]*\W*(\d+)", mention.target)
    return bool(own_number and written and int(written[1]) == own_number.value)


@lru_cache(maxsize=1)  # one record is read at a time
def _name_and_number(path: str) -> tuple[str, SeriesNumber | None]:
    _, name = series_and_name(path)
    return name, number_of(path)
