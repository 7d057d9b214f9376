"""Reading the whole body of a decision record: its claims about others, and a banner that ends it."""

import re
from collections.abc import Iterator

from sayso.documents.knowledge.claims import lexicon
from sayso.documents.knowledge.claims.boxes import without_boxes
from sayso.documents.knowledge.claims.forms import read_claims
from sayso.documents.knowledge.claims.rewording import in_usual_words
from sayso.documents.knowledge.claims.sentences import REF, SELF, Place, Sentence, may_name_a_record, read_sentences
from sayso.documents.knowledge.statements import Body, Change, Claim, Stage, Status
from sayso.markdown.passages import Passage, read_passages

_MOST_CLAIMS = 500
_MOST_OPENING_SECTIONS = 3
_MOST_OPENING_PASSAGES = 25
_OPENING_HEADING = re.compile(
    r"\W*(?:summary|abstract|tl;dr|note|notice|update|warning|meta|super[sc]eded|deprecated|withdrawn"
    r"|this \w+ (?:was|is|has))",
    re.IGNORECASE,
)
_HYPOTHETICAL_HEADING = re.compile(r"alternative|\boptions?\b|rejected|future|example|open question", re.IGNORECASE)
_INTRODUCES_A_QUOTATION = re.compile(r"\b(?:says?|said|states?|stated|reads?|wrote|writes?|example|like)\W*:$")
_INTRODUCES_RECORDS = re.compile(
    r"(?:super[sc]ede[sd]|replace[sd]|amend(?:s|ed)|obsoletes|deprecates|revises|refines)"
    r"(?: by| in part| \(?partially\)?| (?:parts of )?(?:the following|these)[\w ]{0,30})? ?:?$"
)
_BANNER = re.compile(
    rf"""
    (?:{SELF}[ ](?:is|was|has[ ]been)[ ]
        (?:[\w ]{{0,30}}(?:accepted|approved|merged)[\w ]{{0,20}},?[ ](?:but|and|then)[ ])?
        (?:(?:now|later|then|since|was|is|has|been|subsequently|officially|formally)[ ])*+
    )
    (?:(?P<ended>super[sc]eded|deprecated|retired|obsolete|outdated|reverted
            |no[ ]longer[ ](?:in[ ]force|in[ ]effect|valid|current))
        |withdrawn|rejected|abandoned|dropped|retracted|rescinded)
    (?:\W*$|[.,:;]|[ ](?:and|by|in[ ]favou?r|because|as|on[ ]\d|in[ ]\d))
    """,
    re.VERBOSE,
)

_BANNER_OF_ONE_WORD = re.compile(rf"\W*(?P<ended>super[sc]eded|deprecated|obsolete|outdated)\W+see {REF}\W*$")


def read_body(path: str, text: str, *, has_ended: bool) -> Body:
    """Return what the text of a record claims. Its front matter must be blank lines."""
    sentences = list(_sentences(path, read_passages(without_boxes(text))))
    banner = next(filter(None, map(_banner, sentences)), None)
    claims: list[Claim] = []
    for sentence, is_hypothetical in sentences:
        found = read_claims(sentence, has_ended=has_ended or banner is not None)
        if is_hypothetical:
            found = [claim._replace(change=Change.UNSURE) for claim in found if _is_about_this_record(claim, sentence)]
        claims += found
    return Body(banner=banner, claims=claims[:_MOST_CLAIMS])


def _is_about_this_record(claim: Claim, sentence: Sentence) -> bool:
    return claim.is_successor or SELF in sentence.shape


def _sentences(path: str, passages: list[Passage]) -> Iterator[tuple[Sentence, bool]]:
    """Yield the sentences that are worth reading, each with whether its section is about what was not decided."""
    for index, passage in enumerate(passages):
        place = Place.OPENING if index < _MOST_OPENING_PASSAGES and _is_in_opening(passage) else Place.BODY
        text = _with_lead(passage)
        if place is Place.BODY and not may_name_a_record(text):
            continue
        if _INTRODUCES_A_QUOTATION.search(passage.lead[-40:]):
            continue
        is_hypothetical = passage.section > 1 and bool(_HYPOTHETICAL_HEADING.search(passage.heading))
        for sentence in read_sentences(text, path=path, line=passage.line, place=place):
            yield sentence._replace(heading=passage.heading.lower(), is_quoted=passage.is_quoted), is_hypothetical


def _is_in_opening(passage: Passage) -> bool:
    if passage.section == 0 or passage.heading.lower().rstrip(": ") == "status":
        return True
    if passage.section == 1:
        return not re.match(r"context|background|motivation|problem", passage.heading, re.IGNORECASE)
    return passage.section <= _MOST_OPENING_SECTIONS and bool(_OPENING_HEADING.match(passage.heading))


def _with_lead(passage: Passage) -> str:
    """Return a passage's text. An item under "This supersedes:" continues that sentence."""
    if not passage.lead:
        return passage.text
    last_sentence = re.split(r"\. |\n(?=[A-Z])", passage.lead[-200:])[-1].replace("\n", " ")
    words = last_sentence[-80:].lower()
    if words.endswith(":"):
        words = in_usual_words(words)
    if _INTRODUCES_RECORDS.search(words):
        return f"{last_sentence} {passage.text}"
    return passage.text


def _banner(located: tuple[Sentence, bool]) -> Status | None:
    """Return the status that a sentence such as "This RFC was withdrawn" gives the record that it opens."""
    sentence, _ = located
    if sentence.place is not Place.OPENING:
        return None
    label = lexicon.LABEL.match(sentence.shape.partition(SELF)[0])
    if not label:
        return None
    banner = _BANNER.match(sentence.shape, label.end()) or _BANNER_OF_ONE_WORD.match(sentence.shape)
    if not banner or lexicon.ONLY_A_PART.search(sentence.shape):
        return None
    if lexicon.REST_STANDS.search(f"{sentence.shape}. {sentence.following}"):
        return None
    if any(claim.change is Change.AMENDS for claim in read_claims(sentence, has_ended=False)):
        return None
    stage = Stage.ENDED if banner["ended"] else Stage.NEVER_HELD
    return Status(stage=stage, text=sentence.quotation, line=sentence.line)
