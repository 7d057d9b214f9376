"""The forms of sentence in which a record claims to change another, or to be changed by one."""

import re
from collections.abc import Callable, Iterator

from sayso.documents.knowledge.claims import lexicon
from sayso.documents.knowledge.claims.clauses import Clause, Party, find_clauses
from sayso.documents.knowledge.claims.references import Mention
from sayso.documents.knowledge.claims.sentences import REF, SELF, Place, Sentence
from sayso.documents.knowledge.claims.signs import find_signs
from sayso.documents.knowledge.statements import Change, Claim

_SPEAKS_FOR_ITSELF = (Party.UNSPOKEN, Party.THIS_RECORD, Party.PRONOUN)
_THIS_SECTION = re.compile(rf"(?:\bthis \w+|\b(?:in|of) {SELF}|\bhere)$")
_PART_OF_THIS_RECORD = re.compile(
    rf"{SELF}|\b(?:this|these|here|below|above|section|decision|option|step|original)\b|§"
)
_LIMITING_PHRASE = re.compile(r"\W*(?:for|where|within|as to|regarding|with respect|on the|in the)\b")
_NEXT_STATEMENT = re.compile(
    r"\b(?:builds?|building|extends?|relat\w+|depends?|complements?|keeps?|keeping|because|so)\b"
)
_GLOSS = re.compile(r"^\s*(?:\([^()]*\)|\"quote\")")
_EXPLANATION = re.compile(
    r"\W*(?:$|<|(?:and|which|whose|because|since|as|with|by|so|we|this|it|see|in|on|entirely|fully|completely|now"
    r"|obsolete|quote)\b)"
)
_POINTS_ONWARD = re.compile(
    r"\b(?:in favou?r of|overridden by|instead|see|read|use|refer to|moved to|merged into|continued in)\b"
)
_GIVEN_UP_FOR = re.compile(
    r"(?:[^<]{0,30}(?:rejected|withdrawn|declined|abandoned|dropped|down|closed|deprecated?|retired)"
    rf"|\W*|{SELF}.*?) ?"
    r"(?:in favou?r of|overridden by) $"
)
_OTHER_RELATION = re.compile(
    r"^\W*(?:amend|relat|clarif|exten[ds]|refin|depend|requir|enabl|builds|see also)"
    r"|\b(?:conflict|contradict|violat|still\b)"
)


def read_claims(sentence: Sentence, *, has_ended: bool) -> list[Claim]:
    """Return what a sentence claims. `has_ended` is whether the record that it is in no longer holds."""
    if not sentence.mentions or sentence.shape.endswith("?"):
        return []
    claims: list[Claim] = []
    settled: set[Mention] = set()  # what a denial, a plan or a story accounts for
    actors: set[Mention] = set()  # the records that make a change, rather than suffer it
    for clause in find_clauses(sentence):
        actors.update(_actors(clause))
        if _claims_nothing(clause):
            settled.update(clause.mentions_before + clause.mentions_after)
            continue
        for form in _FORMS:
            for claim in form(clause):
                claims.append(claim._replace(change=Change.UNSURE) if clause.plans else claim)

    if has_ended and not any(not claim.is_successor or claim.change is Change.REPLACES for claim in claims):
        claims += _implied_successors(sentence, settled)
    claimed = {claim.reference for claim in claims}
    for mention in sentence.mentions:
        if mention not in settled and mention.target not in claimed:
            claims += find_signs(sentence, mention, is_actor=mention in actors)
    return claims


def _claims_nothing(clause: Clause) -> bool:
    """Return whether a clause is a denial, a plan, or a story about two other records."""
    if clause.is_denied:
        return True
    if clause.plans:
        is_own_intent = clause.party in _SPEAKS_FOR_ITSELF and not clause.is_passive
        is_by_this_record = clause.is_passive and SELF in clause.after
        return not ((is_own_intent or is_by_this_record) and all(map(lexicon.INTENT.fullmatch, clause.plans)))
    object_or_agent, is_found, _ = clause.after.partition(REF)
    if clause.party is Party.OTHER_RECORD and is_found and SELF not in object_or_agent:
        return bool(lexicon.FILLER.fullmatch(object_or_agent)) or clause.ending.endswith("s")
    return False


def _actors(clause: Clause) -> list[Mention]:
    if clause.is_passive and clause.after.startswith(f" {REF}"):
        return clause.mentions_after[:1]
    if clause.is_passive or clause.party is not Party.OTHER_RECORD:
        return []
    has_an_object = clause.before.endswith(f"{REF} ") and re.match(r" (?:the|an?|its|all) ", clause.after)
    if clause.ending.endswith("s") or has_an_object or clause.subject.endswith(f"which {REF}"):
        return clause.mentions_before[-1:]
    return []


def _this_changes_that(clause: Clause) -> Iterator[Claim]:
    """Read "This ADR supersedes ADR 1", "Amends: ADR 1" and "This narrows what ADR 1 says"."""
    is_by_section = _THIS_SECTION.search(clause.subject)
    if clause.is_passive or not (clause.party in _SPEAKS_FOR_ITSELF or is_by_section):
        return
    is_past = clause.ending.endswith(("d", "n"))
    if is_past and clause.party is not Party.THIS_RECORD:
        return
    change = clause.change
    is_imperative = clause.party is Party.UNSPOKEN and not clause.ending.endswith("s")
    if is_imperative and (change is not Change.REPLACES or clause.sentence.place is Place.BODY):
        return
    if is_by_section or _LIMITING_PHRASE.match(clause.before):
        change = _of_a_part(change)
    yield from _changed_records(clause, change, clause.after, clause.mentions_after)


def _this_changes_it(clause: Clause) -> Iterator[Claim]:
    """Read "This does not replace ADR 1, but narrows it" and "ADR 1 - this record amends its lid rule"."""
    if clause.is_passive or clause.mentions_after or not re.match(r" its?\b", clause.after):
        return
    is_second_verb = re.match(rf"\W*(?:{SELF}|this|we)(?!\w)", clause.sentence.shape) and not clause.subject.strip()
    is_own_deed = clause.party in (Party.THIS_RECORD, Party.PRONOUN) or is_second_verb or clause.subject.endswith(" it")
    if is_own_deed and len(clause.sentence.mentions) == 1:
        change = Change.UNSURE
        if clause.change is Change.AMENDS and clause.party is Party.THIS_RECORD:
            change = Change.AMENDS
        yield clause.sentence.claim(clause.sentence.mentions[0], change, is_successor=False, assumes_order=True)


def _that_is_changed_by_this(clause: Clause) -> Iterator[Claim]:
    """Read "ADR 1: deprecated by this record" and "The lid rule of ADR 1 is replaced by this decision"."""
    if not clause.is_passive or not re.match(rf" ?(?:{SELF}(?!')|this\W*$)", clause.after):
        return
    change = clause.change
    qualifiers = clause.verb.replace(" by", "") + clause.after
    if re.search(r"\b(?:for|regarding|where)\b", qualifiers):
        change = _of_a_part(change)
    if lexicon.ONLY_A_PART.search(qualifiers):
        change = Change.REPLACES_PART
    if (
        clause.before.endswith(f"{REF} (") and len(clause.mentions_before) > 1
    ):  # "ADR 1, ADR 2 (replaced by this record)"
        yield from _changed_records(clause, change, REF, clause.mentions_before[-1:])
    else:
        yield from _changed_records(clause, change, clause.subject, clause.mentions_before)


def _this_is_changed_by_that(clause: Clause) -> Iterator[Claim]:
    """Read "Superseded by ADR 2", "Accepted (choice B superseded by ADR 2)" and "Amended by ADR 2: corks too"."""
    if not clause.is_passive or clause.party is Party.OTHER_RECORD or SELF in clause.after.partition(REF)[0]:
        return
    sentence = clause.sentence
    is_about_itself = clause.party in _SPEAKS_FOR_ITSELF
    for mention, lead, tail in _listed(clause.after, clause.mentions_after):
        if not is_about_itself:
            is_own_part = sentence.place is Place.FIELD or _PART_OF_THIS_RECORD.search(clause.subject)
            change = _of_a_part(clause.change) if is_own_part and clause.party is Party.THING else Change.UNSURE
        elif _says_only_a_part(clause, tail):
            change = Change.REPLACES_PART
        elif clause.change is not Change.REPLACES:
            change = clause.change
        elif lexicon.NAMES_A_PART.match(tail) and not _is_a_part_of_the_successor(tail, sentence):
            change = Change.AMENDS
        elif (
            clause.party is Party.THIS_RECORD
            or sentence.place is Place.FIELD
            or (sentence.place is Place.OPENING and lexicon.FILLER.fullmatch(lead))
        ):
            change = Change.REPLACES
        else:
            change = Change.UNSURE  # a note beside a paragraph may be about that paragraph alone
        yield sentence.claim(mention, change, is_successor=True, assumes_order=not is_about_itself)


def _is_a_part_of_the_successor(tail: str, sentence: Sentence) -> bool:
    """Return whether the section in "Superseded by ADR 2 §3" is taken for one of ADR 2, rather than of this record."""
    return bool(re.match(r"\W*(?:§|section)|'s", tail)) and not sentence.shape.startswith("accepted")


def _that_changes_this(clause: Clause) -> Iterator[Claim]:
    """Read "ADR 2 supersedes this record" and "See ADR 2, which narrows the rule below"."""
    if clause.is_passive or clause.party is not Party.OTHER_RECORD or not clause.ending.endswith(("s", "d")):
        return
    if re.fullmatch(rf" {SELF}(?: entirely| in full| completely)?\W*", clause.after):
        change = Change.REPLACES_PART if _says_only_a_part(clause, "") else clause.change
    elif _PART_OF_THIS_RECORD.search(clause.after) and clause.ending.endswith("s"):
        change = _of_a_part(clause.change)
    else:
        return
    yield clause.sentence.claim(clause.mentions_before[-1], change, is_successor=True, assumes_order=True)


_FORMS: tuple[Callable[[Clause], Iterator[Claim]], ...] = (
    _this_changes_that,
    _this_changes_it,
    _that_is_changed_by_this,
    _this_is_changed_by_that,
    _that_changes_this,
)


def _changed_records(clause: Clause, change: Change, phrase: str, mentions: list[Mention]) -> Iterator[Claim]:
    """Yield a claim on each earlier record that a phrase names, whole or in part."""
    for mention, lead, tail in _listed(phrase, mentions):
        gloss = ""
        if lexicon.CITATION.search(lead):
            extent = Change.UNSURE
        elif _says_only_a_part(clause, lead + tail):
            extent = Change.REPLACES_PART
        elif lead.rstrip().endswith("(") and not lexicon.FILLER.fullmatch(lead):
            extent = Change.UNSURE  # "the kettle (ADR 1)" may be a part of it, all of it, or a mere source
        elif not lexicon.FILLER.fullmatch(lead) or lexicon.NAMES_A_PART.match(tail) or mention.is_of_a_section:
            extent = _of_a_part(change)
        else:
            extent = change
            if not _EXPLANATION.match(tail):
                gloss = tail
        yield clause.sentence.claim(mention, extent, is_successor=False, gloss=gloss)


def _listed(phrase: str, mentions: list[Mention]) -> Iterator[tuple[Mention, str, str]]:
    """Yield each mention of a phrase with the words before and after it. The items of a list share those before."""
    pieces = phrase.split(REF)
    lead = pieces[0]
    for index, mention in enumerate(mentions):
        if index:
            between = _GLOSS.sub("", pieces[index])
            if not lexicon.FILLER.fullmatch(between):
                _, conjunction, lead = between.rpartition(" and ")
                if not conjunction or between.count("(") > between.count(")"):
                    return
                if re.match(r"(?:also )?(?!this|its)[a-z]+s (?:the |$)", lead):
                    return  # another verb, as in "and reinforces ADR 2"
        if _NEXT_STATEMENT.search(lead):
            return
        tail = pieces[index + 1]
        if index + 1 < len(mentions) and not lexicon.FILLER.fullmatch(tail):
            tail = tail.rsplit(" and ", 1)[0]
        elif index + 1 < len(mentions) and all(map(lexicon.FILLER.fullmatch, pieces[index + 1 : -1])):
            tail = _GLOSS.sub("", pieces[-1])  # "ADR 1 and ADR 2, for lids only"
        yield mention, lead, tail


def _of_a_part(change: Change) -> Change:
    """Return what a verb does to a record when it acts on only a part of it."""
    return Change.AMENDS if change is Change.REPLACES else change


def _says_only_a_part(clause: Clause, phrase: str) -> bool:
    """Return whether a clause says outright that the rest of the record stays in force."""
    own_words, _, _ = re.split(r"(, which\b|\bbecause\b|$)", phrase, maxsplit=1)
    if lexicon.ONLY_A_PART.search(f"{clause.verb} {own_words}"):
        return True
    if re.search(r"ed (?:for|regarding|as to) ", clause.verb):  # "superseded for lids by"
        return True
    if clause.party is Party.UNSPOKEN and lexicon.ONLY_A_PART.search(clause.before):
        return True
    return bool(lexicon.REST_STANDS.search(f"{clause.sentence.shape}. {clause.sentence.following}"))


def _implied_successors(sentence: Sentence, settled: set[Mention]) -> Iterator[Claim]:
    """Read "Rejected in favour of ADR 2" and "See ADR 2", in a record that no longer holds."""
    lead, _, _ = sentence.shape.partition(REF)
    if sentence.place is Place.BODY:
        points_onward = bool(_GIVEN_UP_FOR.match(lead))
    else:
        points_onward = sentence.place is Place.FIELD or bool(_POINTS_ONWARD.search(sentence.shape))
    if not points_onward or _OTHER_RELATION.search(sentence.shape):
        return
    is_named_outright = re.search(r"(?:\bby|favou?r of)\W*$", lead)
    for mention, _, _ in _listed(sentence.shape[len(lead) :], sentence.mentions):
        if mention not in settled:
            yield sentence.claim(mention, Change.REPLACES, is_successor=True, assumes_order=not is_named_outright)
