"""The doubts that words of change raise where no form of sentence fits. The later record is taken to be the cause."""

import re
from collections.abc import Iterator

from sayso.documents.knowledge.claims import lexicon
from sayso.documents.knowledge.claims.references import Mention
from sayso.documents.knowledge.claims.sentences import REF, SELF, Place, Sentence
from sayso.documents.knowledge.statements import Change, Claim

_SUBJECT = "<subject>"  # the mention in question, among the others of its sentence
_NOTE = re.compile(
    r"\W*(?:(?:later |status )?note|update[ds]?|edit|addend\w+|amendments?|revisions?|errat\w+|postscript|nachtrag|追記"
    r"|\d{4}-\d\d)\b"
)
_AMENDMENT_NOTE = re.compile(rf"[\W\d]*(?:amendment|revision)(?:[\W\d]|see|by|per)*{_SUBJECT}")
_AMENDED_IN_STATUS = re.compile(rf"\b(?:amended|part(?:ial)?ly superseded)(?:[\W\d]|see)*{_SUBJECT}")
_LIST_OF_RELATED = re.compile(r"\W*(?:relate[ds]|see also|references?|builds on|depends on|関連|相关)[\w ]{0,12}:")
_HEADING_OF_CHANGES = re.compile(
    r"super[sc]e[ds]|amend(?:s|ed|ments? to)\b|(?:changes|impact) (?:to|on) \w* ?(?:adr|rfc)"
)
_CHANGES_WHAT_WAS_SAID = re.compile(
    r"\W*(?:(?:however|but|now),? )?(?:this|that|we|those|these|both|now)\b(?: (?!would|could|this)\S+){0,4}? "
    r"(?:super[sc]ede|replace|amend|revise|revisit|reverse|change|narrow|relax|remove|drop|lift|overrid|no longer"
    r"|takes? its place)"
)
_CHANGES_ITS_OWN_WAY = re.compile(
    rf"(?:{SELF}|\bwe) (?:\w+ ){{0,2}}?(?:change|modif|update|remove|drop|correct|revisit)"
)
_SAYS_WHAT_STANDS = re.compile(rf"(?:rest|remainder) of {_SUBJECT}|{_SUBJECT} (?:\w+ )?otherwise")
_ONLY_MOVED = re.compile(r"\b(?:moved|relocated|renamed)\b.*\b(?:stands|unchanged)\b|\brenumbered\b")
_ONLY_POINTS_THERE = re.compile(
    rf"^\W*{_SUBJECT}\W*$"
    rf"|\b(?:(?:covered|described|defined|documented|tracked) (?:by|in)|cf\.) {_SUBJECT}|\bdistinct from\b"
)
# A verb between two things, as in "ADR 1: the urn replaces the kettle".
_CHANGE_OF_A_THING = re.compile(
    r"(?<=[\w`] )(?:replace|deprecate|retire|supersede)s(?! (?:its?|this|that|them|these|those)\b)(?= [^<]*$)"
)
# Words that pick out a kind of thing, as in "[pins](pins.md) that no longer match the code".
_KIND_OF_THING = re.compile(
    r"\bthat (?:\w+ ){0,2}no longer\b(?! (?:appl|hold|stand|valid|current|bind|in force|in effect))"
)
_SPEAKS_OF_ITSELF = re.compile(rf"{SELF}|\b(?:this|we|here|now)\b")
_TELLS_WHAT_IT_DID = re.compile(
    rf"\W*(?:{REF}\W+)*{_SUBJECT}(?:\W+{REF})*(?: \([^()]*\))? "
    r"(?:establishe[sd]|describe[sd]|introduce[sd]|define[sd]|complete[sd]|(?:retire|remove|replace)d(?! (?:by|in)\b)) "
    r"(?!.*\b(?:but|which|however)\b)"
)
_NOW_UNLIKE = re.compile(rf"\bunlike {_SUBJECT}.*\bnow\b")
# A remark in brackets that belongs to another record.
_GLOSS_OF_ANOTHER = re.compile(rf"(?<={REF}) ?\((?![^()]*{_SUBJECT})[^()]*\)")


def find_signs(sentence: Sentence, mention: Mention, *, is_actor: bool) -> Iterator[Claim]:
    """Yield that a mentioned record may change this one, or be changed by it. An actor makes a change itself."""
    if _ONLY_MOVED.search(sentence.shape):
        return
    words = _words_about(sentence, mention)
    is_numbered = re.search(r"\d", mention.target + mention.label)
    if not is_numbered and not _SPEAKS_OF_ITSELF.search(words):
        words = _KIND_OF_THING.sub("", words)
    if _AMENDMENT_NOTE.match(words) or (sentence.place is Place.FIELD and _AMENDED_IN_STATUS.search(words)):
        yield sentence.claim(mention, Change.AMENDS, is_successor=True, assumes_order=True)
    elif _may_name_a_later_change(sentence, words):
        yield sentence.claim(mention, Change.UNSURE, is_successor=True, assumes_order=True)
    if not is_actor and _may_change_an_earlier_record(sentence, words):
        yield sentence.claim(mention, Change.UNSURE, is_successor=False, assumes_order=True)


def _words_about(sentence: Sentence, mention: Mention) -> str:
    """Return the shape of a sentence with one mention marked, and without what it says of the others alone."""
    pieces = sentence.shape.split(REF)
    count_before = sentence.mentions.index(mention) + 1
    before = REF.join(pieces[:count_before])
    after = REF.join(pieces[count_before:])
    if _LIST_OF_RELATED.match(before):
        own_remark = re.match(r" ?\([^()]*\)|[^,;<]*", after)
        return _SUBJECT + (own_remark[0] if own_remark else "")
    return _GLOSS_OF_ANOTHER.sub("", f"{before}{_SUBJECT}{after}")


def _may_name_a_later_change(sentence: Sentence, words: str) -> bool:
    """A record can name a later one only because somebody went back to it, so little is needed to make that a sign."""
    if lexicon.WORD_OF_CHANGE.search(words) or re.search(rf"extended by|{_SUBJECT} (?:later|now|has since)", words):
        return True
    if re.search(r"\brelate", sentence.shape):
        return False
    if _ONLY_POINTS_THERE.search(words) and not _NOTE.match(sentence.heading):
        return False
    if sentence.place is Place.FIELD or sentence.is_quoted:
        return True
    return any(_NOTE.match(text) for text in (words, sentence.preceding, sentence.heading))


def _may_change_an_earlier_record(sentence: Sentence, words: str) -> bool:
    before, _, after = words.partition(_SUBJECT)
    before = before.rpartition(";")[2]
    if lexicon.CITATION.search(before):
        return bool(_NOW_UNLIKE.search(words))
    clause = before + _SUBJECT + after.partition(";")[0]
    if not _SPEAKS_OF_ITSELF.search(clause):
        clause = _CHANGE_OF_A_THING.sub("", clause)
        if _TELLS_WHAT_IT_DID.match(words) and ";" not in after:
            clause = ""
    if any(pattern.search(clause) for pattern in (lexicon.WORD_OF_CHANGE, _SAYS_WHAT_STANDS, _CHANGES_ITS_OWN_WAY)):
        return True
    return bool(_CHANGES_WHAT_WAS_SAID.match(sentence.following) or _HEADING_OF_CHANGES.search(sentence.heading))
