"""Read the documents of the base, and what authority each has."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sayso import git
from sayso.base import cache, config
from sayso.base.paths import basename, is_markdown
from sayso.documents.instructions.mentions import find_mentions
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.git.objects import read_blobs
from sayso.git.repository import Repository
from sayso.project import installed
from sayso.project.project import Project


class DocumentAuthority(NamedTuple):
    """A document's role, who answers for it, and the code that it governs."""

    role: str
    owner: str | None
    contact: str | None
    signers: list[str]
    scope: list[str]

    @property
    def is_binding(self) -> bool:
        return self.role in (Role.CANONICAL, Role.OWNER)


class BaseKnowledge(NamedTuple):
    """What the policy needs from the base's documents. It is cached, because reading them is slow."""

    documents: dict[str, DocumentAuthority]
    codeowners_text: str
    codeowners_location: str
    imported_paths: list[str]  # the files that agents' instructions import


class BaseDocuments:
    """The documents of the project in the folder `prefix`, given the blob of each file of the base."""

    def __init__(self, repository: Repository, blobs: Mapping[str, str], prefix: str) -> None:
        self._repository = repository
        self._prefix = prefix
        other_names = ("CODEOWNERS", config.FILE_NAME, basename(installed.FILE))  # on which their authority rests
        self._blobs = {path: blob for path, blob in blobs.items() if is_markdown(path) or basename(path) in other_names}

    @contextmanager
    def open(self) -> Iterator[Project]:
        """Write the base's documents into a temporary repository, and yield that as a project."""
        with TemporaryDirectory() as folder:
            top = Path(folder)
            git.git(top, "init", "--quiet", "--template=")
            # This outranks the user's own ignore rules, which would hide documents that the base has committed.
            (top / ".git/info").mkdir()
            (top / ".git/info/exclude").write_bytes(b"!*\n")
            contents = read_blobs(self._repository, list(self._blobs.values()))
            for path, content in zip(self._blobs, contents, strict=True):
                if _is_safe_to_write(path):
                    file = top / path
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(content)
            yield Project.rooted_at(top / self._prefix, cached=False)

    @cached_property
    def knowledge(self) -> BaseKnowledge:
        store = cache.Store("policy")
        key = cache.digest(f"{self._prefix!r} {self._blobs}")
        packed = store.get(key)
        if packed is None:
            packed = cache.pack(self._read_knowledge())
            store.put_many({key: packed})
        documents, codeowners_text, codeowners_location, imported_paths = json.loads(packed)
        return BaseKnowledge(
            documents={path: DocumentAuthority(*values) for path, values in documents.items()},
            codeowners_text=codeowners_text,
            codeowners_location=codeowners_location,
            imported_paths=imported_paths,
        )

    def _read_knowledge(self) -> BaseKnowledge:
        with self.open() as project:
            knowledge = KnowledgeBase(project)
            imported_paths = {mention.target for mention in find_mentions(project) if mention.is_import}
            return BaseKnowledge(
                documents=dict(document_authorities(knowledge)),
                codeowners_text=project.text_or_nothing(knowledge.codeowners.file or ""),
                codeowners_location=knowledge.codeowners.location,
                imported_paths=sorted(imported_paths),
            )


def document_authorities(knowledge: KnowledgeBase) -> Iterator[tuple[str, DocumentAuthority]]:
    """Yield the path and the authority of each document that is binding, has signers, or governs code."""
    for path, role in knowledge.roles.items():
        owner = knowledge.owner_of(path)
        scope = knowledge.scopes.get(path, [])
        authority = DocumentAuthority(role=role, owner=None, contact=None, signers=[], scope=scope)
        if owner:
            signers = knowledge.documents[owner.path].items("signers") if owner.path else []
            authority = authority._replace(owner=owner.id, contact=owner.contact or None, signers=signers)
        if authority.is_binding or authority.signers or authority.scope:
            yield path, authority


def _is_safe_to_write(path: str) -> bool:
    return {"..", ".git"}.isdisjoint(path.lower().split("/"))
