"""Reading a document's status in the words of ADRs, RFCs, PEPs and their like."""

import re
from collections.abc import Iterable

from sayso.base.config import StatusWords
from sayso.documents.knowledge.statements import Stage, Statement, Status
from sayso.documents.knowledge.status_words import (
    CJK_WORDS,
    ENGLISH_WORDS,
    FOREIGN_IN_PART,
    FOREIGN_ONLY,
    FOREIGN_WORDS,
)
from sayso.documents.knowledge.vocabulary import fold, means_none
from sayso.markdown.preamble_keys import FOREIGN_STATUS_KEYS

_LONGEST_STATUS = 300  # characters that are read

_STAGES_BY_WORD = {word: stage for stage, words in ENGLISH_WORDS.items() for word in words.split()}
_STAGES_BY_CJK_WORD = {word: stage for stage, words in CJK_WORDS.items() for word in words.split()}

STATUS_KEY = re.compile(rf"(?:current_|decision_|adr_|rfc_)?status|state|{FOREIGN_STATUS_KEYS}")
_STATUS_OPENING = re.compile(
    r"""
    (?i:
        [\W\d_]*+                                                                   # markup, or a date
        (?:(?:in|on(?=[ ]hold)|under|last|is|was|now|has|been|this|adr|rfc|pep|decision|it)\b\W*+)*+
        (?:(?:partially|partly|mostly|largely|fully|effectively)[ _-])?
        (?P<word>[a-z]++)(?![^\W\d_\u2e80-\uffff])
    )
    (?:[ ](?P<next>[a-z]+))?
    """,
    re.VERBOSE,
)
_WORD_THAT_MAY_FOLLOW_A_STATUS = re.compile(
    r"|after|and|as|at|because|but|by|during|due|except|for|from|in|of|on|pending|per|see|since|to|until|via|with|\w+ly"
    r"|review|approval"
)
_UNDER_REVIEW = re.compile(r"\W*(?:(?:active|awaiting|scheduled for) review|returned for|final comment)", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:will|(?-i:may)|might|should|would|could|to be|not|never|expected"
    r"|partial(?:ly)?|partly|parts?|sections?|for)\b",
    re.IGNORECASE,
)
_BEFORE_A_FOREIGN_STATUS = re.compile(rf"^[\W\d_]*(?:(?:{FOREIGN_IN_PART}|en|durch \S+(?: \d+)?) |已|被|部分|一部)*")
_CHOICE_SEPARATOR = re.compile(r"\||/| or |,")


def find_status(statements: Iterable[Statement], own_words: StatusWords) -> Status | None:
    """Return the first status, or a later line of a Status section that has moved it on."""
    status = None
    for key, text, line in statements:
        is_first = status is None and STATUS_KEY.fullmatch(key) and not means_none(text)
        if not is_first and key != "status_line":
            continue
        stage = _own_stage(text, own_words) or stage_of(text)
        first_line, _, _ = text.partition("\n")
        if is_first or (stage and _is_later(stage, status) and _is_a_whole_status(text)):
            status = Status(stage=stage, text=first_line, line=line)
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


def _is_a_whole_status(text: str) -> bool:
    """Return whether a further line of a Status section is a status, unlike "Dropped: the lid" or "Amended by 2"."""
    words = _without_markup(text[:_LONGEST_STATUS])
    first_sentence, _, _ = words.partition(". ")
    is_a_label = re.match(r"[\W_]*[A-Za-z ]+[*_]*:[*_]* +(?!by\b|see\b)[a-z`]", words)
    is_a_relation = re.match(r"[\W_]*(?:amended|revised|refined|extended)", words, re.IGNORECASE)
    return not (is_a_label or is_a_relation or _HEDGE.search(first_sentence))


def stage_of(text: str) -> Stage | None:
    """Return the stage that the text of a status stands for, or None if it stands for none."""
    steps = re.split(r"->|=>|→", re.sub(r"<!--.*|~~[^~]*~~", "", text))
    # The last step of "proposed -> accepted" counts, and an arrow in a remark is no step.
    stages = [_stage_of_step(step[-_LONGEST_STATUS * 4 :]) for step in steps[:1]]
    for index in range(1, min(len(steps), 10)):
        is_in_remark = "(" in steps[index - 1].rpartition(")")[2]
        if is_in_remark:
            break
        stages.append(_stage_of_step(steps[index]))
    return next(filter(None, reversed(stages)), None)


def _stage_of_step(text: str) -> Stage | None:
    text = text[:_LONGEST_STATUS]
    if _UNDER_REVIEW.match(text):
        return Stage.NOT_YET
    if _is_unfilled(text):
        return None
    words = _without_markup(text)
    stage = _english_stage(words) or _foreign_stage(fold(words))
    if stage is Stage.ENDED and _ends_only_in_part(words):
        return Stage.CURRENT
    return stage


def _is_unfilled(text: str) -> bool:
    """Return whether a status is still the template's list of choices, such as "{Proposed|Accepted|Deprecated}"."""
    choices = [choice for choice in _CHOICE_SEPARATOR.split(text) if len(choice.split()) == 1]
    stages = {_english_stage(choice) for choice in choices} - {None}
    return len(stages) > 2 or (len(stages) == 2 and "|" in text)


def _english_stage(text: str) -> Stage | None:
    opening = _STATUS_OPENING.match(text)
    if not opening or not _WORD_THAT_MAY_FOLLOW_A_STATUS.fullmatch(opening["next"] or ""):
        return None  # "Open the dashboard" is prose
    return _STAGES_BY_WORD.get(opening["word"].lower())


def _foreign_stage(text: str) -> Stage | None:
    text = _BEFORE_A_FOREIGN_STATUS.sub("", text)
    first_word = re.split(r"[\W_]", text, maxsplit=1)[0]
    for stage, words in FOREIGN_WORDS.items():
        if re.fullmatch("|".join(words.split()), first_word):
            return stage
    if text.isascii():
        return None
    # The verb comes last in "ADR-2 により置換", after the record that it names.
    text = re.sub(r"^[\x00-\x7f]*(?:により|によって|で|に)?", "", text).replace(" ", "")
    starts = [word for word in _STAGES_BY_CJK_WORD if text.startswith(word)]
    return _STAGES_BY_CJK_WORD.get(max(starts, key=len, default=""))


def _ends_only_in_part(text: str) -> bool:
    from sayso.documents.knowledge.claims import lexicon

    text = fold(text).replace("_", " ").replace("\n", " ")
    first_clause = re.split(r"[.;] |, which|\bbecause\b| [-\N{EM DASH}] (?!partial|in part|only)", text, maxsplit=1)[0]
    if lexicon.ONLY_A_PART.search(first_clause) or re.search(
        rf"\b(?:{FOREIGN_IN_PART}|{FOREIGN_ONLY})\b", first_clause
    ):
        return True
    if re.match(r"\W*\w+ (?:for|regarding|as to) [^.;,]* by\b", text):  # "Superseded for lids by ADR 2"
        return True
    names_the_rest = re.search(r"\b(?:the (?:rest|remainder|other \w+)|(?:der|le|el|o|il) rest[eo]?)\b", text)
    return bool(names_the_rest and lexicon.REST_STANDS.search(text))


def _without_markup(text: str) -> str:
    """Put a mere bracket in place of link targets, emoji codes, HTML tags and a table's further cells.

    The label of a link goes too, unless the status starts with it.
    """
    text = re.sub(r"(?<=\w )\[[^\[\]]*\]\([^)]*\)", "[]", text)
    return re.sub(r"\]\([^)]*\)|:\w+:|<[^>]*>|\|.*", "]", text)
