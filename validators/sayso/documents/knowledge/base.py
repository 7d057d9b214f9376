"""The knowledge base: which document has the say-so on what, and who owns it."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sayso.base.globs import Globs, may_match, specificity
from sayso.base.paths import child, is_within, parent
from sayso.documents.knowledge.codeowners import CodeOwners
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import Lookup
from sayso.documents.knowledge.succession import Succession
from sayso.documents.knowledge.vocabulary import Role, fold, normal_key
from sayso.project.project import Project

DEFAULT_FOLDER = "kb"


class Owner(NamedTuple):
    id: str
    contact: str = ""
    path: str | None = None  # of its `role: owner` document


def governed_folders(project: Project) -> tuple[str, ...]:
    if project.config.kb is not None:
        return project.config.kb
    pages = (project.pages[path] for path in project.pages if path.startswith(f"{DEFAULT_FOLDER}/"))
    return (DEFAULT_FOLDER,) if any("role" in map(normal_key, page.meta) for page in pages) else ()


class Knowledge:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def documents(self) -> Mapping[str, Document]:
        return {path: Document.of(path, page) for path, page in self.project.pages.items()}

    @cached_property
    def governed(self) -> dict[str, Document]:
        """The documents that the rules bind. A skill's other files are parts of it, and not documents of their own."""
        folders = governed_folders(self.project)
        paths = [path for path in self.project.pages if any(is_within(path, f) for f in folders)] if folders else []
        return {path: self.documents[path] for path in paths if self.skill_of(path) in (None, path)}

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.project.tree, self.documents, self.governed)

    @cached_property
    def succession(self) -> Succession:
        return Succession(self.documents, self.lookup)

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role that each document really has: whatever it says, one that is superseded is history."""
        retired = self.succession.successors
        return {
            path: Role.HISTORICAL if path in retired or _outlived(document) else document.own_role
            for path, document in self.documents.items()
        }

    @cached_property
    def sources(self) -> dict[str, list[str]]:
        """The canonical documents of each topic. There should be one."""
        found = {
            topic: [document.path for document in documents if self.roles[document.path] is Role.CANONICAL]
            for topic, documents in self.claimants.items()
        }
        return {topic: paths for topic, paths in found.items() if paths}

    @cached_property
    def claimants(self) -> dict[str, list[Document]]:
        """By topic, every document that lists it, whatever its role."""
        claimants = defaultdict(list)
        for document in self.documents.values():
            for topic in document.topics:
                claimants[topic].append(document)
        return dict(claimants)

    @cached_property
    def owners(self) -> dict[str, list[Document]]:
        """By folded id. There should be one of each, and a governed one comes first."""
        owners = defaultdict(list)
        for path in sorted(self.having(Role.OWNER), key=lambda path: path not in self.governed):
            owners[fold(self.documents[path].id)].append(self.documents[path])
        return dict(owners)

    @cached_property
    def scopes(self) -> dict[str, list[str]]:
        """The code that each document in force governs. A successor that names none takes over its predecessor's."""
        scopes: dict[str, list[str]] = defaultdict(list)
        for path, document in self.documents.items():
            for heir in (self.succession.latest(path) or [path]) if document.scope else ():
                if self.is_in_force(heir) and (heir == path or not self.documents[heir].scope):
                    scopes[heir] += document.scope
        return dict(scopes)

    @cached_property
    def codeowners(self) -> CodeOwners:
        return CodeOwners(self.project)

    @cached_property
    def direct_consumers(self) -> dict[str, list[str]]:
        """By topic, the documents that rely on it and are not history."""
        consumers = defaultdict(list)
        for path, document in self.documents.items():
            for topic in document.consumes if self.roles[path] is not Role.HISTORICAL else ():
                consumers[topic].append(path)
        return dict(consumers)

    def having(self, role: Role) -> Iterator[str]:
        return (path for path, own in self.roles.items() if own is role)

    def skill_of(self, path: str) -> str | None:
        folder = parent(path)
        while folder and child(folder, "SKILL.md") not in self.project.pages:
            folder = parent(folder)
        return child(folder, "SKILL.md") if folder else None

    def owner_of(self, path: str) -> Owner | None:
        """Of any file: whom it names, else whom its skill names, else whom CODEOWNERS does."""
        document = self.documents.get(path)
        if document and document.declared is Role.OWNER:
            return self.owner_named(document.id)
        if document and (name := document.text("owner") or ", ".join(document.items("owner"))):
            return self.owner_named(name)
        if (skill := self.skill_of(path)) and skill != path:
            return self.owner_of(skill)
        if not (handles := self.codeowners.of(path)):
            return None
        known = self._ids_by_contact.get(fold(handles[0]))
        return self.owner_named(known) if known else Owner(handles[0], " ".join(handles))

    def owner_named(self, name: str) -> Owner:
        """An owner without a contact is reached through its parent's."""
        found = self.owners.get(fold(name))
        if not found:
            return Owner(name)
        reached, seen = found[0], {found[0].path}
        while not _contact(reached) and (above := self.owners.get(fold(reached.text("parent")))):
            if above[0].path in seen:
                break
            reached = above[0]
            seen.add(reached.path)
        return Owner(found[0].id, _contact(reached), found[0].path)

    def consumers(self, path: str) -> list[str]:
        """Every document that relies on this one, directly or through others."""
        found = {path}
        for source in (pending := [path]):  # the list grows as it is read
            for topic in self.documents[source].topics if self.roles[source] is Role.CANONICAL else ():
                fresh = [consumer for consumer in self.direct_consumers.get(topic, ()) if consumer not in found]
                found.update(fresh)
                pending += fresh
        return sorted(found - {path})

    def is_in_force(self, path: str) -> bool:
        return self.roles[path] in (Role.CANONICAL, Role.REFERENCE, Role.OWNER)

    def is_overdue(self, path: str) -> bool:
        return self.roles[path] is not Role.HISTORICAL and is_past(self.documents[path].text("review_by"))

    @cached_property
    def _ids_by_contact(self) -> dict[str, str]:
        documents = (found[0] for found in self.owners.values())
        return {fold(word): document.id for document in documents for word in _contact(document).split()[:1]}


def is_past(date: str) -> bool:
    try:
        return datetime.date.fromisoformat(date) < datetime.date.today()
    except ValueError:
        return False


def governing(scopes: Mapping[str, list[str]], path: str, *, is_folder: bool = False) -> list[tuple[str, str]]:
    """The documents whose scope holds `path`, each with the glob that matched, the most specific first."""
    file = child(path, "_") if is_folder else path
    matches = []
    for document, globs in scopes.items():
        if (found := [glob for glob in globs if may_match(glob, file) and Globs([glob]).match(file)]) and Globs(
            globs
        ).match(file):
            matches.append((document, max(found, key=specificity)))
    return sorted(matches, key=lambda match: -specificity(match[1]))


def _outlived(document: Document) -> bool:
    """Its own word that it was superseded counts, even if the successor cannot be found."""
    said_so = document.stage is not None and document.stage.role is Role.HISTORICAL
    return (said_so and document.declared is Role.CANONICAL) or document.names_a_successor


def _contact(owner: Document) -> str:
    return owner.text("contact") or ", ".join(owner.items("contact"))
