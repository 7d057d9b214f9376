"""Finding the documents whose scope takes in a task's files."""

from typing import NamedTuple

from sayso.base.globs import is_catch_all
from sayso.documents.routing.index import Index
from sayso.filetree import FileTree


class Governed(NamedTuple):
    """The first of a task's files that a document governs."""

    file: str
    by_catch_all: bool  # a scope such as `**`, which says nothing about this file in particular


def governing_documents(tree: FileTree, index: Index, files: list[str]) -> dict[str, Governed]:
    """Return each document that governs any of these files. For each file, the most specific comes first."""
    if not files:
        return {}

    # With a current index, nothing else in a route needs the knowledge base, whose import takes time.
    from sayso.documents.knowledge import base

    scopes = index.scopes()
    documents: dict[str, Governed] = {}
    for file in files:
        for path, glob in base.governing_documents(scopes, file, is_folder=tree.is_folder(file)):
            by_catch_all = is_catch_all(glob)
            if path not in documents or (documents[path].by_catch_all and not by_catch_all):
                documents[path] = Governed(file=file, by_catch_all=by_catch_all)
    return documents
