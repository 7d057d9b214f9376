"""Status and supersession as other people's conventions word them."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from sayso.documents.knowledge.vocabulary import Role, means_none


class Stage(Enum):
    NOT_YET = auto()
    CURRENT = auto()
    ENDED = auto()
    NEVER_HELD = auto()

    @property
    def role(self) -> Role:
        return {Stage.CURRENT: Role.CANONICAL, Stage.NOT_YET: Role.DRAFT}.get(self, Role.HISTORICAL)


class Status(NamedTuple):
    stage: Stage | None
    text: str
    line: int


class Claim(NamedTuple):
    """A document's word that it supersedes `reference`, or is superseded by it."""

    is_successor: bool  # whether the reference names the successor
    reference: str
    line: int
    strict: bool = False  # made with one of Sayso's own keys, so that it must resolve


Statement = tuple[str, str, int]  # normal key, text, line

_WORDS = {
    Stage.CURRENT: """accepted active final adopted implemented stable approved agreed decided done completed complete
        current living ratified released shipped implementable canonical""",
    Stage.NOT_YET: """draft proposed proposal provisional review pending wip discussion idea open deferred postponed
        stalled stagnant demonstrated experimental call""",
    Stage.ENDED: "superseded superceded replaced deprecated retired obsolete obsoleted archived historical outdated",
    Stage.NEVER_HELD: "withdrawn rejected declined abandoned cancelled canceled dropped",
}
_STAGES = {word: stage for stage, words in _WORDS.items() for word in words.split()}
_STAGE_WORD = re.compile(
    r"(?i:[\W\d_]*+(?:(?:in|under|last|is|was|now|has|been|this|adr|rfc|pep|decision|it)\b\W*+)*+"
    r"(?P<partly>partially |partly )?(?P<word>[a-z]+))(?: (?P<next>[a-z]+))?"
)
_AFTER_A_STATUS = re.compile(
    r"|after|and|as|at|because|but|by|during|due|for|from|in|of|on|pending|per|see|since|to|until|via|with|\w+ly"
)
_UNDER_REVIEW = re.compile(r"\W*(?:(?:active|awaiting|scheduled for) review|returned for|final comment)", re.IGNORECASE)
_STATUS = re.compile(r"(?:current_|decision_|adr_|rfc_)?status|state")
_REASON = re.compile(r"status_notes?|\w+_reason")
_BY = re.compile(r"(?:super[sc]eded|replaced|obsoleted)_by")
_OVER = re.compile(r"super[sc]edes|replaces|obsoletes")

_BY_VERB = re.compile(r"\b(?:super[sc]eded|replaced|obsoleted)\W+(?:\S+ ){0,3}?(?:by|with)\b|\bin favou?r of\b", re.I)
_OVER_VERB = re.compile(r"\b(?:super[sc]edes|replaces|obsoletes)\b:?", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:will|may|might|should|would|could|to be|not|never|expected|partial(?:ly)?|partly|parts?|sections?)\b", re.I
)
_OTHER_RELATION = re.compile(
    r"^\W*(?:amend|relat|clarif|extend|refin|depend|requir|enabl)|\b(?:conflict|contradict|violat|still\b)",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""\[\[(?P<wiki>[^\]|]+)[^\]]*\]\]
    | \[[^\[\]]*\]\(\s*<?(?P<link>[^()\s>]+)[^()]*\)
    | (?P<url>https?://[^\s)>]+)
    | (?P<file>(?<![\w./-])[\w./-]+\.mdx?\b|(?<![\w./-])(?!\d+-\d)\d{3,}-[a-z][\w-]*)
    | (?P<folder>^(?:/|\.\./|\./)?[\w.-]+(?:/[\w.-]+)+/?$)
    | (?P<number>(?<![\w./-])(?!(?:by|and|or|see|of|with|to)\b)[a-z]{2,8}[ _-]?\#?\d{1,6}(?!\w|[.-]\d|-[\w-]+\.md)
        | (?<![\w./:-])\#?\d{1,6}(?!\w|[./:-]\d))""",
    re.IGNORECASE | re.VERBOSE,
)
_FILLER = re.compile(
    r"(?:[\W_]|\b(?:the|and|also|both|all|of|see|our|old|older|previous|earlier|original|former"
    r"|decisions?|records?|adrs?|rfcs?|peps?)\b)*",
    re.IGNORECASE,
)
_IN_PART = re.compile(
    r"'s\b|\W*(?:sections?\b|§|chapter)|[^.;,\[]*\b(?:partial|partly|in part|only|except)", re.IGNORECASE
)


def is_statement(key: str) -> bool:
    return any(kind.fullmatch(key) for kind in (_STATUS, _REASON, _BY, _OVER))


def names_anything(text: str) -> bool:
    return bool(_REFERENCE.search(text))


def status(statements: Iterable[Statement]) -> Status | None:
    """The first status, or a later line of a Status section that has moved it on."""
    found = None
    for key, text, line in statements:
        if found is None and _STATUS.fullmatch(key) and not means_none(text):
            found = Status(stage_of(text), text, line)
        elif key == "status_line" and (stage := stage_of(text)) and not _HEDGE.search(text):
            # A decision only moves forward, whichever way a log of its statuses runs.
            is_later = not (found and found.stage) or stage.value > found.stage.value
            found = Status(stage, text, line) if is_later else found
    return found


def stage_of(text: str) -> Stage | None:
    text = re.split(r"-+>|=>|→", re.sub(r"<!--.*", "", text))[-1]
    if _UNDER_REVIEW.match(text):
        return Stage.NOT_YET
    found = _STAGE_WORD.match(re.sub(r"\]\([^)]*\)|:\w+:|<[^>]*>|\|.*", "]", text[:300]))
    if not found or not _AFTER_A_STATUS.fullmatch(found["next"] or ""):  # "Open the dashboard" is prose
        return None
    stage = _STAGES.get(found["word"].lower())
    is_partial = found["partly"] or re.match(r"\W*in part", found.string[found.end("word") :])
    return Stage.CURRENT if is_partial and stage is Stage.ENDED else stage


def claims(statements: Iterable[Statement], stage: Stage | None) -> Iterator[Claim]:
    is_over = stage in (Stage.ENDED, Stage.NEVER_HELD)
    for key, text, line in statements:
        text = text[:1000]
        if _OVER.fullmatch(key):
            yield from (Claim(False, reference, line) for reference in _whole(text))
        elif _BY.fullmatch(key):
            if not re.match(r"[^,;]*\b(?:partial|partly|in part)", text, re.IGNORECASE):
                yield from (Claim(True, reference, line) for reference in _named(text))
        else:
            yield from _in_prose(text, line, names_the_successor=is_over and not _OTHER_RELATION.search(text))


def _in_prose(text: str, line: int, *, names_the_successor: bool) -> Iterator[Claim]:
    if over := _OVER_VERB.search(text):
        if not _is_hedged(text, over):
            yield from (Claim(False, reference, line) for reference in _whole(text[over.end() :]))
        text = text[: over.start()]
    if by := _BY_VERB.search(text):
        if not _is_hedged(text, by):
            yield from (Claim(True, reference, line) for reference in _named(text[by.end() :]))
    elif names_the_successor:
        yield from (Claim(True, reference, line) for reference in _named(text))


def _is_hedged(text: str, verb: re.Match[str]) -> bool:
    return bool(_HEDGE.search(re.split(r"[.;,] ", text[: verb.end()])[-1]))


def _references(text: str) -> Iterator[tuple[str, str, str]]:
    """Each reference, with the words since the one before, and the text after it."""
    position = 0
    for match in _REFERENCE.finditer(text):
        yield match[match.lastgroup or 0], text[position : match.start()], text[match.end() :]
        position = match.end()


def _whole(text: str) -> Iterator[str]:
    """The documents that are named whole: "the invitation message in RFC 160" names only a part of one."""
    for reference, before, after in _references(text):
        if not _FILLER.fullmatch(before):
            return
        if not _IN_PART.match(after) and not re.search(r"[\w/]#\D", reference):
            yield reference


def _named(text: str) -> Iterator[str]:
    """The first document that is named, in any wording, and those that are listed with it."""
    started = False
    for place, (reference, before, _) in enumerate(_references(text)):
        in_a_list = (started or not place) and _FILLER.fullmatch(before)
        if started and not in_a_list:
            return
        word = re.match(r"([A-Za-z]+) \d", reference)
        # In running text, "2019" and "since 2019" are no documents.
        is_noise = reference.isdigit() or (word and not word[1].isupper() and not _FILLER.fullmatch(word[1]))
        if not re.match(r"#\D|/README", reference) and (in_a_list or not is_noise):
            started = started or not reference.startswith("http")
            yield reference
