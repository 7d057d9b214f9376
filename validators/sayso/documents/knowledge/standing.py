"""Reading a document's status and supersessions, from Sayso's own keys and from other conventions."""

from collections.abc import Iterator
from typing import Any

from sayso.base.config import DecisionSettings
from sayso.base.paths import is_within
from sayso.documents.knowledge import conventions
from sayso.documents.knowledge.lookup import is_index, is_template, series_and_name
from sayso.documents.knowledge.statements import Change, Claim, Stage, Statement, Status
from sayso.documents.knowledge.vocabulary import items_of, normal_key, text_of
from sayso.markdown.page import Page

_SUPERSESSION_KEYS = ("supersedes", "superseded_by")
_AMENDMENT_KEYS = ("amends", "amended_by")


def read_standing(
    path: str, page: Page, values: dict[str, Any], lines: dict[str, int], settings: DecisionSettings
) -> tuple[Status | None, list[Claim]]:
    """Return a page's status and its claims. `values` is its front matter, and `lines` has the line of each key."""
    statements = list(_statements(page, values, lines))
    status = conventions.find_status(statements, settings.statuses) or _status_from_flag(values, lines)
    if status is None and _is_accepted_by_merging(path, settings):
        status = Status(stage=Stage.CURRENT, text="merged", line=0)
    stage = status.stage if status else None
    claims = [*_claims_in_own_keys(values, lines), *conventions.find_claims(statements, stage)]
    return status, claims


def _is_accepted_by_merging(path: str, settings: DecisionSettings) -> bool:
    for folder in settings.accepted_when_merged:
        if is_within(path, folder) and not is_template(path):
            series, _ = series_and_name(path)
            return not is_index(path) or is_within(series, folder)
    return False


def _statements(page: Page, values: dict[str, Any], lines: dict[str, int]) -> Iterator[Statement]:
    """Yield what other conventions' keys say in the front matter, and then the fields in the body."""
    for key, value in values.items():
        if key in _SUPERSESSION_KEYS or not conventions.is_statement_key(key):
            continue
        items = value if isinstance(value, list) else [value]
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


def _claims_in_own_keys(values: dict[str, Any], lines: dict[str, int]) -> Iterator[Claim]:
    for key in _SUPERSESSION_KEYS:
        if key not in values:
            continue
        for item in items_of(values[key]):
            yield from _claims_in_item(Statement(key=key, text=item, line=lines[key]))
    for key in _AMENDMENT_KEYS:
        for item in items_of(values.get(key)):
            is_successor = key == "amended_by"
            yield Claim(is_successor=is_successor, reference=item, line=lines[key], strict=True, change=Change.AMENDS)


def _claims_in_item(statement: Statement) -> list[Claim]:
    """Return the claims in one item of `supersedes` or `superseded_by`, which may be a name, a link or a phrase."""
    key, text, line = statement
    is_phrase = " " in text and not text.lower().endswith((".md", ".mdx"))
    is_link = text.startswith(("[", "http"))
    if is_phrase or is_link:
        claims = list(conventions.find_claims([statement], stage=None))
        if claims or conventions.has_reference(text):
            return [claim._replace(strict=not claim.reference.startswith("http")) for claim in claims]
    return [Claim(is_successor=key == "superseded_by", reference=text, line=line, strict=True)]
