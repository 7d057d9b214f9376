"""Reading the status and the claims in a document's front matter and header, in Sayso's keys and other conventions."""

import re
from collections.abc import Iterator
from typing import Any

from sayso.base.config import DecisionSettings
from sayso.base.paths import is_within
from sayso.documents.knowledge import conventions
from sayso.documents.knowledge.lookup import is_index, is_template, series_and_name
from sayso.documents.knowledge.statements import Change, Claim, Stage, Statement, Status
from sayso.documents.knowledge.vocabulary import items_of, means_none, normal_key, text_of
from sayso.markdown.page import Page
from sayso.markdown.preamble_keys import RELATION_KEYS

_OWN_KEYS = {
    "supersedes": Change.REPLACES,
    "superseded_by": Change.REPLACES,
    "amends": Change.AMENDS,
    "amended_by": Change.AMENDS,
}
_RELATION_KEY = re.compile(rf"{RELATION_KEYS}|updates|updated_by")
_REASON_KEY = re.compile(r"status_notes?|\w+_reason|successors?")
_MAY_NAME_A_DOCUMENT = re.compile(r"[\d\[/]|\.md")
_LONGEST_STATEMENT = 2000


def read_standing(
    path: str, page: Page, values: dict[str, Any], lines: dict[str, int], settings: DecisionSettings
) -> tuple[Status | None, list[Claim]]:
    """Return a page's status and its claims. `values` is its front matter, and `lines` has the line of each key."""
    if is_template(path):
        return None, list(_claims_in_own_keys(path, values, lines))
    statements = list(_statements(page, values, lines))
    status = conventions.find_status(statements, settings.statuses) or _status_from_flag(values, lines)
    if status is None and _is_accepted_by_merging(path, settings):
        status = _status_after_merging(values, lines)

    has_ended = status is not None and status.stage in (Stage.ENDED, Stage.NEVER_HELD)
    claims = list(_claims_in_own_keys(path, values, lines))
    for statement in statements:
        claims += _claims_in_statement(path, statement, has_ended=has_ended)
    return status, claims


def _is_accepted_by_merging(path: str, settings: DecisionSettings) -> bool:
    for folder in settings.accepted_when_merged:
        if is_within(path, folder):
            series, _ = series_and_name(path)
            return not is_index(path) or is_within(series, folder)
    return False


def _status_after_merging(values: dict[str, Any], lines: dict[str, int]) -> Status:
    """Return acceptance, unless a key such as `stage: discontinued` says otherwise. Elsewhere that key is no status."""
    text = text_of(values.get("stage"))
    stage = conventions.stage_of(text)
    if stage and stage is not Stage.CURRENT:
        return Status(stage=stage, text=text, line=lines["stage"])
    return Status(stage=Stage.CURRENT, text="merged", line=0)


def _statements(page: Page, values: dict[str, Any], lines: dict[str, int]) -> Iterator[Statement]:
    """Yield what other conventions' keys say in the front matter, and then the fields in the body."""
    for key, value in values.items():
        if key in _OWN_KEYS or not any(
            kind.fullmatch(key) for kind in (conventions.STATUS_KEY, _REASON_KEY, _RELATION_KEY)
        ):
            continue
        # YAML takes a template's braces, as in `status: { accepted }`, for a mapping.
        items = list(value) if isinstance(value, list | dict) else [value]
        for item in items:
            yield Statement(key=key, text=text_of(item), line=lines[key])
    for key, text, line in page.fields:
        yield Statement(key=normal_key(key), text=text, line=line)


def _status_from_flag(values: dict[str, Any], lines: dict[str, int]) -> Status | None:
    """Return the status that `deprecated: true` or `draft: true` gives, as site generators have them."""
    for key in ("deprecated", "draft"):
        if values.get(key) is True:
            return Status(stage=conventions.stage_of(key), text=key, line=lines[key])
    return None


def _claims_in_statement(path: str, statement: Statement, *, has_ended: bool) -> list[Claim]:
    """Return the claims in a field. One whose key is a verb is read as the sentence that it abbreviates."""
    text = statement.text[:_LONGEST_STATEMENT]
    if means_none(text) or not _MAY_NAME_A_DOCUMENT.search(text):
        return []

    # Compiling the grammar takes time, and most documents have no such field.
    from sayso.documents.knowledge.claims.forms import read_claims
    from sayso.documents.knowledge.claims.sentences import Place, read_sentences

    is_relation = _RELATION_KEY.fullmatch(statement.key)
    if is_relation:
        is_bare_path = re.fullmatch(r"[\w.-]*(?:/[\w.-]+)+/?", text)
        verb = " ".join(re.sub(r"_|(?=by$|in_?part|partial)|(?<=ly)", " ", statement.key).split())  # also `amendedBy`
        text = f"{verb}: " + (f"[[{text}]]" if is_bare_path else text)
    claims = []
    for sentence in read_sentences(text, path=path, line=statement.line, place=Place.FIELD):
        claims += read_claims(sentence, has_ended=has_ended and not is_relation)
    return [claim._replace(line=statement.line) for claim in claims]


def _claims_in_own_keys(path: str, values: dict[str, Any], lines: dict[str, int]) -> Iterator[Claim]:
    for key in _OWN_KEYS:
        if key not in values:
            continue
        for item in items_of(values[key]):
            yield from _claims_in_item(path, Statement(key=key, text=item, line=lines[key]))


def _claims_in_item(path: str, statement: Statement) -> list[Claim]:
    """Return the claims in one item of one of Sayso's keys, which may be a name, a link or a phrase."""
    key, text, line = statement
    is_phrase = " " in text and not text.lower().endswith((".md", ".mdx"))
    is_link = text.startswith(("[", "http"))
    if is_phrase or is_link:
        claims = _claims_in_statement(path, statement, has_ended=False)
        if claims or re.search(r"\d|\]\(", text):
            return [claim._replace(strict=_must_resolve(claim, key)) for claim in claims]
    return [Claim(is_successor=key.endswith("_by"), reference=text, line=line, strict=True, change=_OWN_KEYS[key])]


def _must_resolve(claim: Claim, key: str) -> bool:
    return claim.change is _OWN_KEYS[key] and not claim.reference.startswith("http")
