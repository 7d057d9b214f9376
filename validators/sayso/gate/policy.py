"""Everything that decides, as the base has it. A change has no say in how it is judged."""

import json
import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sayso import git
from sayso.base import cache, config
from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, decode
from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.documents.instructions.instructions import mentions
from sayso.documents.knowledge.base import Knowledge, governing
from sayso.documents.knowledge.codeowners import OwnerRules
from sayso.documents.knowledge.vocabulary import Role
from sayso.gate import sensitive_paths as ground
from sayso.git.objects import read_all
from sayso.git.repository import Repository
from sayso.git.snapshot import files_of
from sayso.project import installed
from sayso.project.project import Project


class Authority(NamedTuple):
    """A document that has some."""

    role: str
    owner: str | None
    contact: str | None
    signers: list[str]
    scope: list[str]

    @property
    def is_binding(self) -> bool:
        return self.role in (Role.CANONICAL, Role.OWNER)


class Policy:
    def __init__(self, repository: Repository, commit: str, name: str) -> None:
        self._repository, self._name, self.files = repository, name, files_of(repository, commit)
        self._blobs = {file.path: file.blob for file in self.files if file.is_file}
        self._contents: dict[str, bytes] = {}  # the signer files are asked for once for each record
        self.prefix = "/".join(repository.folder.relative_to(repository.top).parts)
        while self.prefix and child(self.prefix, config.FILE_NAME) not in self._blobs:
            self.prefix = parent(self.prefix)
        self.root = repository.top / self.prefix
        try:
            self.config = config.parse(self.text(config.FILE_NAME))
        except UsageError as error:
            raise UsageError(error.code, f"On {name}, {error.message}", error.fix) from error

    def local(self, path: str) -> str:
        """From the root, given one from the top."""
        return relative(path, self.prefix) if self.prefix else path

    def text(self, path: str) -> str:
        """Of a file below the root. One that is missing is empty."""
        if not (blob := self._blobs.get(posixpath.normpath(child(self.prefix, path)))):
            return ""
        if blob not in self._contents:
            self._contents[blob] = next(read_all(self._repository, [blob]))
        try:
            return decode(self._contents[blob]).text
        except Unreadable as error:
            raise UsageError("bad-config", f"On {self._name}, {path} {error.reason}.", error.fix) from error

    @property
    def documents(self) -> dict[str, Authority]:
        return self._knowledge[0]

    def governors(self, path: str) -> list[str]:
        return [document for document, _ in governing(self._scopes, self.local(path))]

    def is_owned(self, path: str) -> bool:
        return bool(self._code_owners.of(path)) or any(self.documents[found].owner for found in self.governors(path))

    def instructs(self, path: str) -> bool:
        """Whether agents' instructions import it or link to it, or it is part of a skill."""
        return self.local(path) in self._knowledge[2] or any(is_within(path, place) for place in self._agents_places)

    @cached_property
    def _agents_places(self) -> set[str]:
        skills = {parent(path) for path in self._blobs if basename(path) == "SKILL.md"}
        links = [
            file
            for file in self.files
            if file.mode == "120000" and "instructions" in ground.forcing(file.path) + ground.forcing(f"{file.path}/")
        ]
        targets = read_all(self._repository, [link.blob for link in links]) if links else ()
        linked = (child(parent(link.path), os.fsdecode(to)) for link, to in zip(links, targets, strict=True))
        return {*skills, *map(posixpath.normpath, linked)} - {"", self.prefix}

    @cached_property
    def _scopes(self) -> dict[str, list[str]]:
        return {path: found.scope for path, found in self.documents.items() if found.scope}

    @cached_property
    def _code_owners(self) -> OwnerRules:
        return OwnerRules(self._knowledge[1])

    @cached_property
    def _knowledge(self) -> tuple[dict[str, Authority], str, list[str]]:
        names = ("CODEOWNERS", config.FILE_NAME, basename(installed.FILE))
        blobs = {path: blob for path, blob in self._blobs.items() if is_markdown(path) or basename(path) in names}
        store, stamp = cache.Store(self.root, "policy"), cache.digest(f"{cache.package_stamp()} {blobs}")
        if (stored := store.load().get("base", ("", b"")))[0] != stamp:
            store.save({"base": (stored := (stamp, cache.pack(self._read(blobs))))})
        documents, code_owners, imported = json.loads(stored[1])
        return {path: Authority(*facts) for path, facts in documents.items()}, code_owners, imported

    def _read(self, blobs: dict[str, str]) -> tuple[dict[str, Authority], str, list[str]]:
        with TemporaryDirectory() as top:
            git.git(Path(top), "init", "--quiet", "--template=")
            for path, content in zip(blobs, read_all(self._repository, list(blobs.values())), strict=True):
                if {"..", ".git"}.isdisjoint(path.lower().split("/")):
                    Path(top, path).parent.mkdir(parents=True, exist_ok=True)
                    Path(top, path).write_bytes(content)
            knowledge = Knowledge(project := Project.rooted_at(Path(top, self.prefix), cached=False))
            imported = sorted({found.target for found in mentions(project) if found.is_import})
            return dict(authorities(knowledge)), project.text_or_nothing(knowledge.codeowners.file or ""), imported


def authorities(knowledge: Knowledge) -> Iterator[tuple[str, Authority]]:
    for path, role in knowledge.roles.items():
        owner = knowledge.owner_of(path)
        signers = knowledge.documents[owner.path].items("signers") if owner and owner.path else []
        name, contact = (owner.id, owner.contact or None) if owner else (None, None)
        found = Authority(role, name, contact, signers, knowledge.scopes.get(path, []))
        if found.is_binding or found.signers or found.scope:
            yield path, found
