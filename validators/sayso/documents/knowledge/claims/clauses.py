"""Finding each verb of change in a sentence, with its subject, its object, and whether it is asserted."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sayso.documents.knowledge.claims import lexicon
from sayso.documents.knowledge.claims.references import Mention
from sayso.documents.knowledge.claims.sentences import REF, SELF, Sentence
from sayso.documents.knowledge.statements import Change

_MOST_VERBS = 12  # of one sentence
_CHANGES_BY_STEM = {stem: change for change, stems in lexicon.VERB_STEMS.items() for stem in stems.split()}
_VERB = re.compile(rf"(?<![\w/])(?P<stem>{'|'.join(_CHANGES_BY_STEM)})(?P<ending>|e|y|e?s|ies|i?ed|e?n|ing|ying)\b")
# What leads from a passive verb to its agent, as in "superseded on 3 May by".
_TO_AGENT = re.compile(
    r"(?:[ :-]+(?:\([^()]*\)|(?!is |are )[^\s<;-]+)){0,5}?[ :-]+(?:by|with|in favou?r of|(?:in|per)(?= <))\b"
)
_AUXILIARY = re.compile(
    r"also|hereby|now|thus|therefore|then|later|since|both|\w+ly|in-part|has|have|had|is|are|was|were|been|being|be|does|do"
    r"|will|shall|which|that|to|proposes?|not|never"
)
_CLAUSE_START = re.compile(r".*(?:;|, (?:but|so|while|whereas|because)\b)")
_LAST_PHRASE = re.compile(r"^.*(?:[,:(\N{EM DASH}]| - |\b(?:and|but)\b(?! $))")
_BEFORE_AN_ASIDE = re.compile(r"^.*(?:\N{EM DASH}(?= <)|\((?![^()]*\)))")
_ENDS_WITH_SELF = re.compile(rf"(?:^|[,:(\N{{EM DASH}}-] ?|\b(?:and|that|so|therefore|thus) ){SELF}(?: \([^()]*\))?$")
_ENDS_WITH_PRONOUN = re.compile(r"(?:^|[,:(\N{EM DASH}-] ?|\b(?:and|so|note) )(?:this|it|we)$")
_ENDS_WITH_REF = re.compile(rf"{REF}(?: ?\([^()]*\))?[ ,)]*$")
_NOUN = re.compile(rf"{REF}|`code`|\b(?:the|an?|its|our|that|is|was)\b")  # a sign of something that "it" may stand for
_AFTER_A_PLURAL_NOUN = re.compile(r" (?:are|were|must|should|will|can|follow|go|of|to(?! <))\b")
_NUMBERS_OF_PARTS = re.compile(r"#?\d\d?(?:(?:, | and |-)#?\d\d?)*")
_STARTS_WITH_SELF = re.compile(
    rf"\W*(?:{SELF}|(?:this|it) \w+s\b|(?:extends|builds|supersedes|replaces|amends|refines)\b)"
)


class Party(Enum):
    """Who the subject of a verb is."""

    UNSPOKEN = auto()  # "Supersedes ADR 1"
    THIS_RECORD = auto()
    PRONOUN = auto()  # "this", "it" or "we", which may be the record
    OTHER_RECORD = auto()
    THING = auto()
    UNCLEAR = auto()  # "The lid is gone. Replaced by ADR 2"


class Clause(NamedTuple):
    """A verb of change and the words around it, as they are in the sentence's shape."""

    sentence: Sentence
    change: Change  # what the verb does to a whole record
    ending: str
    is_passive: bool
    party: Party
    before: str  # from the start of the clause to the verb
    subject: str  # the same, without auxiliaries and adverbs
    verb: str  # with its adverbs, and all up to the agent of a passive
    after: str  # the object, or the agent of a passive
    mentions_before: list[Mention]
    mentions_after: list[Mention]

    @property
    def is_denied(self) -> bool:
        last_phrase = _LAST_PHRASE.sub("", self.before)
        return bool(lexicon.DENIAL.search(last_phrase) or lexicon.DENIAL.match(self.after.lstrip(" :")))

    @property
    def plans(self) -> list[str]:
        """The words that make the clause a plan or a possibility, and no fact."""
        own_words = _BEFORE_AN_ASIDE.sub("", self.before)
        return lexicon.PLAN.findall(own_words) + re.findall(r"\b(?:if|once|unless|eventually)\b", self.after)


def find_clauses(sentence: Sentence) -> Iterator[Clause]:
    """Yield a clause for each verb of change."""
    shape = sentence.shape
    verbs = [verb for verb in _VERB.finditer(shape) if not _is_no_verb(verb)][:_MOST_VERBS]
    for index, verb in enumerate(verbs):
        clause_start = _CLAUSE_START.match(shape, 0, verb.start())
        start = clause_start.end() if clause_start else 0
        before = shape[start : verb.start()]
        subject = _without_auxiliaries(before)

        is_participle = verb["ending"].endswith(("d", "n")) or shape.startswith((" by ", " in favo"), verb.end())
        to_agent = _TO_AGENT.match(shape, verb.end()) if is_participle else None
        object_start = to_agent.end() if to_agent else verb.end()
        end = _object_end(shape, object_start, verbs[index + 1 :])
        yield Clause(
            sentence=sentence,
            change=_CHANGES_BY_STEM[verb["stem"]],
            ending=verb["ending"],
            is_passive=bool(to_agent),
            party=_party(subject, earlier=sentence.preceding + shape[:start], is_passive=bool(to_agent)),
            before=before,
            subject=subject,
            verb=shape[start + len(subject) : object_start],
            after=shape[object_start:end],
            mentions_before=sentence.mentions_between(start, verb.start()),
            mentions_after=sentence.mentions_between(object_start, end),
        )


def _is_no_verb(verb: re.Match[str]) -> bool:
    """Return whether a word that may be a verb is none here, as in "this change" and "Obsolete since ADR 2"."""
    if verb[0] in ("changes", "updates", "limits") and _AFTER_A_PLURAL_NOUN.match(verb.string, verb.end()):
        return True
    if verb[0] == "obsolete":
        return not verb.string.endswith(("we ", "will ", "to "), 0, verb.start())
    return verb["ending"] in ("", "e") and verb.string.endswith(("this ", "the ", " a ", " an "), 0, verb.start())


def _without_auxiliaries(before: str) -> str:
    words = before.replace("in part", "in-part").rstrip(" -").split(" ")
    while words and _AUXILIARY.fullmatch(words[-1].lstrip("(")):
        words.pop()
    return " ".join(words)


def _object_end(shape: str, start: int, later_verbs: list[re.Match[str]]) -> int:
    """Return where an object ends: with its clause, or at the next verb that has a record of its own to act on."""
    end = len(shape)
    for semicolon in re.finditer(r";(?! <ref>)(?![^(]*\))", shape[start:]):
        end = start + semicolon.start()
        break
    for verb in later_verbs:
        if REF in shape[start : verb.start()] and REF in shape[verb.end() : end]:
            return start + len(_without_auxiliaries(shape[start : verb.start()]))
    return end


def _party(subject: str, *, earlier: str, is_passive: bool) -> Party:
    """Return who a subject is. `earlier` has the sentence and the clauses before its own."""
    subject = subject.strip()
    is_about_something_else = not (lexicon.LABEL.fullmatch(earlier) or _STARTS_WITH_SELF.match(earlier))
    if _NUMBERS_OF_PARTS.fullmatch(subject):
        return Party.THING
    if lexicon.LABEL.fullmatch(subject):
        if is_about_something_else and (is_passive or earlier.startswith(REF)):
            return Party.UNCLEAR
        return Party.UNSPOKEN
    if _ENDS_WITH_SELF.search(subject):
        return Party.THIS_RECORD
    if _ENDS_WITH_PRONOUN.search(subject):
        if subject.endswith("it") and (REF in subject or (is_about_something_else and _NOUN.search(earlier))):
            return Party.UNCLEAR
        return Party.PRONOUN
    is_second_verb = subject.endswith((" and", ",")) and _STARTS_WITH_SELF.match(subject)
    if is_second_verb and not (subject.endswith(",") and REF in subject):
        return Party.THIS_RECORD  # "This ADR adds an urn and supersedes ADR 1"
    if _ENDS_WITH_REF.search(subject):
        return Party.OTHER_RECORD
    return Party.THING
