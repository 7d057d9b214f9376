"""What a document states of its own authority, as the index keeps it. All standings follow from these."""

import json

from sayso.base import cache
from sayso.documents.knowledge.document import Document, has_role_key
from sayso.documents.knowledge.records import pack_statements, with_statements
from sayso.documents.knowledge.vocabulary import Role
from sayso.markdown.page import Page


def pack_document(document: Document, page: Page) -> str:
    """Return a text that changes with anything in a document that a standing may rest on, and with no other edit."""
    may_govern_folder = has_role_key(page)
    declared = cache.pack([document.title, document.declared_role, document.values, document.lines, may_govern_folder])
    return (declared + pack_statements(document)).decode()


def unpack_document(path: str, packed: str) -> Document:
    declared, _, statements = packed.partition("\n")
    title, role, values, lines, _ = json.loads(declared)
    document = Document(
        path=path,
        title=title,
        declared_role=Role(role) if role else None,
        status=None,
        claims=[],
        values=values,
        lines=lines,
    )
    return with_statements(document, statements.encode())
