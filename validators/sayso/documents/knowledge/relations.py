"""Resolving the claims of all documents into relations, and settling what each one amounts to."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from sayso.base.paths import basename
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import DocumentLookup, SeriesNumber, is_index, number_of, series_and_name
from sayso.documents.knowledge.records import can_be_record
from sayso.documents.knowledge.statements import Change, Claim
from sayso.documents.knowledge.status_words import ENGLISH_WORDS
from sayso.documents.knowledge.vocabulary import Role, fold

_LEAST_SHARE_IN_TITLE = 0.5  # of the words beside a record's name, for them to be its title


class Relation(NamedTuple):
    """A claim that `new` changes `old`, made in one of the two."""

    old: str
    new: str
    stated_in: str
    claim: Claim


class UnresolvedClaim(NamedTuple):
    """A claim whose reference does not name exactly one document."""

    stated_in: str
    claim: Claim
    candidates: list[str]  # none, or several


class Relations:
    """All that documents claim of each other. A replacement that there is reason to doubt is made a lesser change."""

    def __init__(self, documents: Mapping[str, Document], lookup: DocumentLookup) -> None:
        self._documents = documents
        self._lookup = lookup
        self._resolved: list[Relation] = []
        self._unresolved: list[UnresolvedClaim] = []
        for path, document in documents.items():
            for claim in document.claims:
                self._resolve(path, claim)
        self._in_part = {
            (relation.old, relation.new) for relation in self._resolved if _leaves_the_rest(relation.claim)
        }
        self._with_named_successor = {
            relation.old for relation in self._resolved if _is_successor(relation.claim, is_guess=False)
        }
        self.overruled: list[Relation] = []  # the replacements in prose of a document that declares its role
        self._resolved = [self._settled(relation) for relation in self._resolved]

    def stated(self, *changes: Change) -> list[Relation]:
        """Return the relations of these kinds, whether or not the later document is in force."""
        return [relation for relation in self._resolved if relation.claim.change in changes]

    def unresolved(self, change: Change) -> list[UnresolvedClaim]:
        """Return the claims of one kind, in front matter and headers, that name no single document."""
        return [unresolved for unresolved in self._unresolved if unresolved.claim.change is change]

    def _resolve(self, path: str, claim: Claim) -> None:
        candidates = self._lookup.find(claim.reference, path)
        if not candidates and not claim.strict:
            candidates = self._lookup.behind_stale_link(claim.reference, claim.label, path)
        if not candidates and "/pull/" in claim.reference and claim.label[:1].isalpha():
            # Some series number their records by pull request, and in others the same number is another record.
            candidates = self._lookup.behind_stale_link("", claim.label, path)
            claim = claim._replace(change=Change.UNSURE, in_prose=True)
        if len(candidates) != 1:
            if not claim.in_prose:
                self._unresolved.append(UnresolvedClaim(stated_in=path, claim=claim, candidates=candidates))
            return

        [other] = candidates
        is_record = can_be_record(self._documents[other])
        if not claim.strict and (other == path or (is_index(other) and not is_record)):
            return
        if not is_record and (claim.in_prose or claim.change is Change.UNSURE):
            return
        old, new = (path, other) if claim.is_successor else (other, path)
        if not claim.assumes_order or self._is_in_order(old, new, claim):
            self._resolved.append(Relation(old=old, new=new, stated_in=path, claim=claim))

    def _is_in_order(self, old: str, new: str, claim: Claim) -> bool:
        """Return whether `new` may be the later record. Where nothing tells, a doubt is about what a record names."""
        old_number = number_of(old)
        new_number = number_of(new)
        if (
            old_number
            and new_number
            and old_number.value != new_number.value
            and _is_one_series(old_number, new_number)
        ):
            return old_number.value < new_number.value
        old_date = _date_of(self._documents[old])
        new_date = _date_of(self._documents[new])
        if old_date and new_date and old_date != new_date:
            return old_date < new_date
        return claim.change is not Change.UNSURE or not claim.is_successor

    def _settled(self, relation: Relation) -> Relation:
        claim = relation.claim
        old = self._documents[relation.old]
        if _is_successor(claim, is_guess=True) and relation.old in self._with_named_successor:
            return relation._replace(claim=claim._replace(change=Change.UNSURE))  # "Superseded by 2. See also 3."
        if claim.change is not Change.REPLACES or old.own_role is Role.HISTORICAL:
            return relation
        if claim.strict and old.declared_role:
            return relation  # a team that has adopted Sayso's keys means them
        if (relation.old, relation.new) in self._in_part:
            change = Change.AMENDS
        elif claim.gloss and not claim.strict and not _is_title(claim.gloss, old):
            change = Change.UNSURE  # "Supersedes ADR 1 (lids)" may be about the lids alone
        elif claim.in_prose and old.declared_role not in (None, Role.UNKNOWN):
            change = Change.UNSURE
            self.overruled.append(relation)
        else:
            return relation
        return relation._replace(claim=claim._replace(change=change))


def _is_successor(claim: Claim, *, is_guess: bool) -> bool:
    return claim.is_successor and claim.change is Change.REPLACES and claim.assumes_order == is_guess


def _leaves_the_rest(claim: Claim) -> bool:
    """Return whether a claim says outright that a record stays in force, or is that record's own word for it."""
    if claim.strict and claim.change is Change.AMENDS:
        return True
    return claim.change is Change.REPLACES_PART or (
        claim.change is Change.AMENDS and claim.is_successor and not claim.in_prose
    )


def _is_one_series(one: SeriesNumber, other: SeriesNumber) -> bool:
    """Return whether two records are counted together, as they also are in folders such as `accepted/`."""
    if one.prefix != other.prefix:
        return False
    folders = {basename(one.series).lower(), basename(other.series).lower()}
    return one.series == other.series or any(folders & set(words.split()) for words in ENGLISH_WORDS.values())


def _date_of(document: Document) -> str:
    """Return the date in a document's name or front matter as digits, or nothing."""
    _, name = series_and_name(document.path)
    for text in (name, document.text("date"), document.text("created")):
        date = re.match(r"\d{4}-\d\d-\d\d|\d{8}", text)
        if date:
            return date[0].replace("-", "")
    return ""


def _is_title(words: str, document: Document) -> bool:
    """Return whether some words mostly repeat a document's title or name. Their endings may differ."""
    title = fold(f"{document.title} {document.path}")
    telling_words = re.findall(r"[^\W\d_]{4,}", words) or re.findall(r"[^\W\d_]{3}", words)
    stems = [word[:5] for word in telling_words]
    return sum(stem in title for stem in stems) >= len(stems) * _LEAST_SHARE_IN_TITLE
