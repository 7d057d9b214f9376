"""Reading a document's status and supersessions in the words of ADRs, RFCs, PEPs and their like."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sayso.base.config import StatusWords
from sayso.documents.knowledge.statements import Claim, Stage, Statement, Status
from sayso.documents.knowledge.vocabulary import fold, means_none


class _ReferenceInText(NamedTuple):
    target: str
    before: str  # the text since the previous reference
    after: str  # all the rest of the text


_LONGEST_STATUS = 300  # characters that are read
_LONGEST_STATEMENT = 1000

_WORDS_BY_STAGE = {
    Stage.CURRENT: """accepted active final adopted implemented stable approved agreed decided done completed complete
        current living ratified released shipped implementable canonical""",
    Stage.NOT_YET: """draft proposed proposal provisional review pending wip discussion idea open deferred postponed
        stalled stagnant demonstrated experimental call""",
    Stage.ENDED: "superseded superceded replaced deprecated retired obsolete obsoleted archived historical outdated",
    Stage.NEVER_HELD: "withdrawn rejected declined abandoned cancelled canceled dropped",
}
_STAGES_BY_WORD = {word: stage for stage, words in _WORDS_BY_STAGE.items() for word in words.split()}

_STATUS_KEY = re.compile(r"(?:current_|decision_|adr_|rfc_)?status|state")
_REASON_KEY = re.compile(r"status_notes?|\w+_reason")
_SUPERSEDED_BY_KEY = re.compile(r"(?:super[sc]eded|replaced|obsoleted)_by")
_SUPERSEDES_KEY = re.compile(r"super[sc]edes|replaces|obsoletes")

_STATUS_OPENING = re.compile(
    r"""
    (?i:
        [\W\d_]*+                                                                   # markup, or a date
        (?:(?:in|under|last|is|was|now|has|been|this|adr|rfc|pep|decision|it)\b\W*+)*+  # "This ADR has been"
        (?P<partly>partially[ ]|partly[ ])?
        (?P<word>[a-z]+)
    )
    (?:[ ](?P<next>[a-z]+))?
    """,
    re.VERBOSE,
)
_WORD_THAT_MAY_FOLLOW_A_STATUS = re.compile(
    r"|after|and|as|at|because|but|by|during|due|for|from|in|of|on|pending|per|see|since|to|until|via|with|\w+ly"
)
_UNDER_REVIEW = re.compile(r"\W*(?:(?:active|awaiting|scheduled for) review|returned for|final comment)", re.IGNORECASE)

_SUPERSEDED_BY_PHRASE = re.compile(
    r"""
    \b(?:super[sc]eded|replaced|obsoleted)\W+
    (?:\S+[ ]){0,3}?                            # a few words, such as "on 3 May"
    (?:by|with)\b
    | \bin[ ]favou?r[ ]of\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SUPERSEDES_VERB = re.compile(r"\b(?:super[sc]edes|replaces|obsoletes)\b:?", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:will|may|might|should|would|could|to be|not|never|expected|partial(?:ly)?|partly|parts?|sections?)\b",
    re.IGNORECASE,
)
_OTHER_RELATION = re.compile(
    r"^\W*(?:amend|relat|clarif|extend|refin|depend|requir|enabl)|\b(?:conflict|contradict|violat|still\b)",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""
    \[\[(?P<wiki>[^\]|]++)[^\]]*+\]\]                       # [[target|label]]
    | \[[^\[\]]*\]\(\s*<?(?P<link>[^()\s>]++)[^()]*+\)      # [label](target)
    | (?P<url>https?://[^\s)>]+)
    | (?P<file>
        (?<![\w./-])[\w./-]+\.mdx?\b                        # adr/logging.md
        | (?<![\w./-])(?!\d+-\d)\d{3,}-[a-z][\w-]*          # 0007-logging, but no date
    )
    | (?P<folder>^(?:/|\.\./|\./)?[\w.-]+(?:/[\w.-]+)+/?$)  # a path that is the whole text
    | (?P<number>
        (?<![\w./-])(?!(?:by|and|or|see|of|with|to)\b)
        [a-z]{2,8}[ _-]?\#?\d{1,6}(?!\w|[.-]\d|-[\w-]+\.md) # ADR-7
        | (?<![\w./:-])\#?\d{1,6}(?!\w|[./:-]\d)            # 7, but no part of a date, a time or a version
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What may stand before and between the references in a list of them.
_FILLER = re.compile(
    r"(?:[\W_]|\b(?:the|and|also|both|all|of|see|our|old|older|previous|earlier|original|former"
    r"|decisions?|records?|adrs?|rfcs?|peps?)\b)*",
    re.IGNORECASE,
)
# What follows a reference to only a part of a document.
_LIMITED_TO_A_PART = re.compile(
    r"""
    's\b                                                    # RFC 7's retry policy
    | \W*(?:sections?\b|§|chapter)                          # RFC 7, section 2
    | [^.;,\[]*\b(?:partial|partly|in[ ]part|only|except)   # RFC 7 for batch jobs only
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_statement_key(key: str) -> bool:
    """Return whether a normal key may hold a status, the reason for one, or a supersession."""
    patterns = (_STATUS_KEY, _REASON_KEY, _SUPERSEDED_BY_KEY, _SUPERSEDES_KEY)
    return any(pattern.fullmatch(key) for pattern in patterns)


def has_reference(text: str) -> bool:
    """Return whether a text holds anything that could name a document."""
    return bool(_REFERENCE.search(text[:_LONGEST_STATEMENT]))


def find_status(statements: Iterable[Statement], own_words: StatusWords) -> Status | None:
    """Return the first status, or a later line of a Status section that has moved it on."""
    status = None
    for key, text, line in statements:
        if status is None and _STATUS_KEY.fullmatch(key) and not means_none(text):
            status = Status(stage=_own_stage(text, own_words) or stage_of(text), text=text, line=line)
        elif key == "status_line":
            stage = _own_stage(text, own_words) or stage_of(text)
            if stage and not _HEDGE.search(text) and _is_later(stage, status):
                status = Status(stage=stage, text=text, line=line)
    return status


def _own_stage(text: str, own_words: StatusWords) -> Stage | None:
    """Return the stage of the longest of a team's own words that a status starts with."""
    stages = {}
    for stage, words in zip(Stage, own_words, strict=True):
        for word in words:
            if re.match(rf"[\W_]*?{re.escape(fold(word))}(?![a-z])", fold(text[:_LONGEST_STATUS])):
                stages[word] = stage
    return stages.get(max(stages, key=len, default=""))


def _is_later(stage: Stage, status: Status | None) -> bool:
    if status is None or status.stage is None:
        return True
    # A decision only moves forward, whichever way a log of its statuses runs.
    return stage.value > status.stage.value


def stage_of(text: str) -> Stage | None:
    """Return the stage that the text of a status stands for, or None if it stands for none."""
    text = _after_last_arrow(text)
    if _UNDER_REVIEW.match(text):
        return Stage.NOT_YET

    text = _without_markup(text[:_LONGEST_STATUS])
    opening = _STATUS_OPENING.match(text)
    if not opening:
        return None
    if not _WORD_THAT_MAY_FOLLOW_A_STATUS.fullmatch(opening["next"] or ""):
        return None  # "Open the dashboard" is prose

    stage = _STAGES_BY_WORD.get(opening["word"].lower())
    rest = text[opening.end("word") :]
    is_partial = opening["partly"] or re.match(r"\W*in part", rest)
    if stage is Stage.ENDED and is_partial:
        return Stage.CURRENT
    return stage


def _after_last_arrow(text: str) -> str:
    """Return the last step of a status such as "proposed -> accepted"."""
    without_comment = re.sub(r"<!--.*", "", text)
    return re.split(r"->|=>|→", without_comment)[-1]


def _without_markup(text: str) -> str:
    """Put a mere bracket in place of link targets, emoji codes, HTML tags and a table's further cells."""
    return re.sub(r"\]\([^)]*\)|:\w+:|<[^>]*>|\|.*", "]", text)


def find_claims(statements: Iterable[Statement], stage: Stage | None) -> Iterator[Claim]:
    """Yield each supersession that the statements of a document at this stage claim."""
    has_ended = stage in (Stage.ENDED, Stage.NEVER_HELD)
    for statement in statements:
        text = statement.text[:_LONGEST_STATEMENT]
        if _SUPERSEDES_KEY.fullmatch(statement.key):
            yield from _predecessor_claims(text, statement.line)
        elif _SUPERSEDED_BY_KEY.fullmatch(statement.key):
            if not _opens_with_in_part(text):
                yield from _successor_claims(text, statement.line)
        else:
            implies_successor = has_ended and not _OTHER_RELATION.search(text)
            yield from _claims_in_prose(text, statement.line, implies_successor=implies_successor)


def _opens_with_in_part(text: str) -> bool:
    """Return whether the first clause of a text says "partly", in any wording."""
    return bool(re.match(r"[^,;]*\b(?:partial|partly|in part)", text, re.IGNORECASE))


def _claims_in_prose(text: str, line: int, *, implies_successor: bool) -> Iterator[Claim]:
    """Yield the claims in running text. With `implies_successor`, a reference needs no verb to name the successor."""
    supersedes = _SUPERSEDES_VERB.search(text)
    if supersedes:
        if not _is_hedged(text, supersedes):
            yield from _predecessor_claims(text[supersedes.end() :], line)
        text = text[: supersedes.start()]

    superseded_by = _SUPERSEDED_BY_PHRASE.search(text)
    if superseded_by:
        if not _is_hedged(text, superseded_by):
            yield from _successor_claims(text[superseded_by.end() :], line)
    elif implies_successor:
        yield from _successor_claims(text, line)


def _is_hedged(text: str, verb: re.Match[str]) -> bool:
    """Return whether the clause that ends with `verb` has a word such as "may" or "partly"."""
    clauses = re.split(r"[.;,] ", text[: verb.end()])
    return bool(_HEDGE.search(clauses[-1]))


def _predecessor_claims(text: str, line: int) -> Iterator[Claim]:
    """Yield a claim for each document that is named whole. "The invitation message in RFC 160" is only a part."""
    for reference in _references(text):
        if not _FILLER.fullmatch(reference.before):
            return
        has_fragment = re.search(r"[\w/]#\D", reference.target)
        if not has_fragment and not _LIMITED_TO_A_PART.match(reference.after):
            yield Claim(is_successor=False, reference=reference.target, line=line)


def _successor_claims(text: str, line: int) -> Iterator[Claim]:
    """Yield a claim for the first document that is named, in any wording, and for those that are listed with it."""
    has_begun = False
    for position, reference in enumerate(_references(text)):
        is_listed = (has_begun or position == 0) and _FILLER.fullmatch(reference.before)
        if has_begun and not is_listed:
            return
        is_anchor_or_readme = re.match(r"#\D|/README", reference.target)
        if is_anchor_or_readme:
            continue
        if not is_listed and _is_ordinary_number(reference.target):
            continue
        if not reference.target.startswith("http"):
            has_begun = True
        yield Claim(is_successor=True, reference=reference.target, line=line)


def _is_ordinary_number(reference: str) -> bool:
    """Return whether a reference is like "2019" or "since 2019", which in running text are no documents."""
    if reference.isdigit():
        return True
    match = re.match(r"(?P<word>[A-Za-z]+) \d", reference)
    if not match:
        return False
    return not match["word"].isupper() and not _FILLER.fullmatch(match["word"])


def _references(text: str) -> Iterator[_ReferenceInText]:
    previous_end = 0
    for match in _REFERENCE.finditer(text):
        yield _ReferenceInText(
            target=match[match.lastgroup or 0],
            before=text[previous_end : match.start()],
            after=text[match.end() :],
        )
        previous_end = match.end()
