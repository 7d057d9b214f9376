"""The short list of further titles, from which a caller can pick what the ranking put too low."""

from collections.abc import Iterable
from typing import NamedTuple

from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing.index import Index
from sayso.documents.routing.packing import estimate_tokens

_MOST_TITLES = 10
_LONGEST_TITLE = 80
_MOST_TOKENS = 160


class FurtherDocument(NamedTuple):
    """A document that came next after those of the route."""

    path: str
    title: str
    role: Role
    amended_by: list[str]


def further_titles(index: Index, paths: Iterable[str], *, room: int) -> tuple[list[FurtherDocument], int]:
    """Return as many of these documents as fit into `room` tokens, and the tokens that they cost."""
    documents: list[FurtherDocument] = []
    spent = 0
    for path in paths:
        standing = index.standing(path)
        if standing.latest:
            continue  # superseded, and a bare title could not say by what
        document = FurtherDocument(
            path=path, title=standing.title[:_LONGEST_TITLE], role=Role(standing.role), amended_by=standing.amended_by
        )
        cost = estimate_tokens(f"- {document.path} ({document.role}): {document.title}{''.join(standing.amended_by)}\n")
        if len(documents) == _MOST_TITLES or spent + cost > min(room, _MOST_TOKENS):
            break
        documents.append(document)
        spent += cost
    return documents, spent
