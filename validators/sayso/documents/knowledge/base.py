"""The knowledge base: which document has the say-so on what, and who owns it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sayso.base.config import DEFAULT_KB
from sayso.base.globs import Globs, may_match, specificity
from sayso.base.paths import SKILL_FILE, child, is_within, parent
from sayso.documents.knowledge.amendments import Amendments
from sayso.documents.knowledge.codeowners import CodeOwners
from sayso.documents.knowledge.document import Document, has_role_key
from sayso.documents.knowledge.lookup import DocumentLookup
from sayso.documents.knowledge.records import read_documents
from sayso.documents.knowledge.relations import Relations
from sayso.documents.knowledge.succession import Succession
from sayso.documents.knowledge.vocabulary import Role, fold, is_past
from sayso.project.project import Project

DEFAULT_FOLDER = DEFAULT_KB


class Owner(NamedTuple):
    """The team or person who answers for a document."""

    id: str
    contact: str = ""
    path: str | None = None  # of its `role: owner` document


class KnowledgeBase:
    """The documents of a project and the relations between them, each worked out when it is first needed."""

    def __init__(self, project: Project, documents: Mapping[str, Document] | None = None) -> None:
        """Pass all of the project's `documents`, in order, if they have been read already."""
        self.project = project
        self._given_documents = documents
        self._nearest_contacts: dict[str, str] = {}  # by the path of the owner

    @cached_property
    def documents(self) -> Mapping[str, Document]:
        """Every document of the project, by path."""
        return self._given_documents or read_documents(self.project)

    @cached_property
    def governed(self) -> dict[str, Document]:
        """The documents in the governed folders, by path."""
        folders = governed_folders(self.project)
        if not folders:
            return {}
        paths = [path for path in self.project.documents if any(is_within(path, folder) for folder in folders)]
        return {path: self.documents[path] for path in paths if not self.is_part_of_skill(path)}

    @cached_property
    def lookup(self) -> DocumentLookup:
        return DocumentLookup(self.project.tree, self.documents, self.governed)

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.documents, self.lookup)

    @cached_property
    def succession(self) -> Succession:
        return Succession(self.documents, self.relations)

    @cached_property
    def amendments(self) -> Amendments:
        return Amendments(self.documents, self.relations, self.succession)

    @cached_property
    def codeowners(self) -> CodeOwners:
        return CodeOwners(self.project)

    @cached_property
    def roles(self) -> dict[str, Role]:
        """The role that each document really has. A superseded one is historical, whatever it declares."""
        successors = self.succession.successors
        # What `superseded_by` names counts even if it cannot be found.
        unresolved = self.succession.unresolved
        with_lost_successor = {path for path, claim, _ in unresolved if claim.is_successor and claim.strict}
        roles = {}
        for path, document in self.documents.items():
            if path in successors or path in with_lost_successor or _says_it_has_ended(document):
                roles[path] = Role.HISTORICAL
            else:
                roles[path] = document.own_role
        return roles

    @cached_property
    def sources(self) -> dict[str, list[str]]:
        """The canonical documents of each topic. There should be one."""
        sources = {}
        for topic, documents in self.documents_by_topic.items():
            canonical = [document.path for document in documents if self.roles[document.path] is Role.CANONICAL]
            if canonical:
                sources[topic] = canonical
        return sources

    @cached_property
    def documents_by_topic(self) -> dict[str, list[Document]]:
        """The documents that list each topic, whatever their role."""
        claimants = defaultdict(list)
        for document in self.documents.values():
            for topic in document.topics:
                claimants[topic].append(document)
        return dict(claimants)

    @cached_property
    def owners(self) -> dict[str, list[Document]]:
        """The owners' documents, by folded id. There should be one for each id, and a governed one comes first."""
        owners = defaultdict(list)
        for path in sorted(self.paths_with_role(Role.OWNER), key=lambda path: path not in self.governed):
            document = self.documents[path]
            owners[fold(document.id)].append(document)
        return dict(owners)

    @cached_property
    def scopes(self) -> dict[str, list[str]]:
        """The globs that each document in force governs. A successor that names none takes over its predecessor's."""
        scopes: dict[str, list[str]] = defaultdict(list)
        for path, document in self.documents.items():
            globs = document.scope
            if not globs:
                continue
            for latest in self.succession.latest(path) or [path]:
                takes_globs = latest == path or not self.documents[latest].scope
                if takes_globs and self.is_in_force(latest):
                    scopes[latest] += globs
        return dict(scopes)

    @cached_property
    def direct_consumers(self) -> dict[str, list[str]]:
        """The documents that consume each topic, without the historical ones."""
        consumers = defaultdict(list)
        for path, document in self.documents.items():
            if self.roles[path] is Role.HISTORICAL:
                continue
            for topic in document.consumes:
                consumers[topic].append(path)
        return dict(consumers)

    def paths_with_role(self, role: Role) -> Iterator[str]:
        """Yield the path of each document that has this role."""
        return (path for path, actual_role in self.roles.items() if actual_role is role)

    def skill_of(self, path: str) -> str | None:
        """Return the path of the SKILL.md in whose folder a file lies, if there is one."""
        folder = parent(path)
        while folder:
            skill = child(folder, SKILL_FILE)
            if skill in self.project.documents:
                return skill
            folder = parent(folder)
        return None

    def is_part_of_skill(self, path: str) -> bool:
        """Return whether a file is one of a skill's other files, which are not documents of their own."""
        return self.skill_of(path) not in (None, path)

    def owner_of(self, path: str) -> Owner | None:
        """Return the owner of any file: the one it names, else the one its skill names, else the one in CODEOWNERS."""
        document = self.documents.get(path)
        if document:
            if document.declared_role is Role.OWNER:
                return self.owner_named(document.id)
            name = _text_or_joined_items(document, "owner")
            if name:
                return self.owner_named(name)

        skill = self.skill_of(path)
        if skill and skill != path:
            return self.owner_of(skill)
        return self._owner_from_codeowners(path)

    def owner_id_and_contact(self, path: str) -> tuple[str | None, str | None]:
        """Return the id and the contact of a file's owner, with None for what is not known."""
        owner = self.owner_of(path)
        if owner is None:
            return None, None
        return owner.id, owner.contact or None

    def owner_named(self, name: str) -> Owner:
        """Return the owner with this id, whether or not it has a document."""
        document = self._owner_document(name)
        if document is None:
            return Owner(name)
        return Owner(id=document.id, contact=self._nearest_contact(document), path=document.path)

    def consumers(self, path: str) -> list[str]:
        """Return every document that relies on this one, directly or through others."""
        reached = {path}
        followed_topics = set()
        pending = [path]
        while pending:
            source = pending.pop()
            if self.roles[source] is not Role.CANONICAL:
                continue
            for topic in self.documents[source].topics:
                if topic in followed_topics:
                    continue
                followed_topics.add(topic)
                unseen = [consumer for consumer in self.direct_consumers.get(topic, ()) if consumer not in reached]
                reached.update(unseen)
                pending += unseen
        return sorted(reached - {path})

    def is_in_force(self, path: str) -> bool:
        """Return whether a document holds now, unlike a draft, a historical document or an unreadable one."""
        return self.roles[path] in (Role.CANONICAL, Role.REFERENCE, Role.OWNER)

    def is_overdue(self, path: str) -> bool:
        """Return whether a document should have been reviewed by now."""
        return self.roles[path] is not Role.HISTORICAL and is_past(self.documents[path].text("review_by"))

    def _owner_document(self, name: str) -> Document | None:
        documents = self.owners.get(fold(name))
        return documents[0] if documents else None

    def _nearest_contact(self, owner: Document) -> str:
        """Return an owner's contact. An owner without one is reached through its parent's."""
        contact = ""
        seen = set()
        current: Document | None = owner
        while current and current.path not in seen and not contact:
            if current.path in self._nearest_contacts:
                contact = self._nearest_contacts[current.path]
                break
            seen.add(current.path)
            contact = _text_or_joined_items(current, "contact")
            current = self._owner_document(current.text("parent"))
        self._nearest_contacts.update(dict.fromkeys(seen, contact))
        return contact

    def _owner_from_codeowners(self, path: str) -> Owner | None:
        handles = self.codeowners.of(path)
        if not handles:
            return None
        owner_id = self._owner_ids_by_handle.get(fold(handles[0]))
        if owner_id:
            return self.owner_named(owner_id)
        return Owner(id=handles[0], contact=" ".join(handles))

    @cached_property
    def _owner_ids_by_handle(self) -> dict[str, str]:
        """The id of each owner, by the first word of its contact."""
        ids = {}
        for documents in self.owners.values():
            owner = documents[0]
            words = _text_or_joined_items(owner, "contact").split()
            if words:
                ids[fold(words[0])] = owner.id
        return ids


def governed_folders(project: Project) -> tuple[str, ...]:
    """Return the folders under the setting `kb`. Without it, `kb/` is governed once a document there has a role."""
    if project.config.kb is not None:
        return project.config.kb
    for path in project.documents:
        if path.startswith(f"{DEFAULT_FOLDER}/") and has_role_key(project.pages[path]):
            return (DEFAULT_FOLDER,)
    return ()


def governing_documents(
    scopes: Mapping[str, list[str]], path: str, *, is_folder: bool = False
) -> list[tuple[str, str]]:
    """Return the documents that govern `path`, each with the glob that matched, the most specific first."""
    file = child(path, "_") if is_folder else path  # a folder is judged by an imaginary file in it
    best_globs = {}
    for document, globs in scopes.items():
        matching = [glob for glob in globs if may_match(glob, file) and Globs([glob]).match(file)]
        # A later `!glob` may take back what one glob matches, so the whole list must match too.
        if matching and Globs(globs).match(file):
            best_globs[document] = max(matching, key=specificity)
    documents = sorted(best_globs, key=lambda document: -specificity(best_globs[document]))
    return [(document, best_globs[document]) for document in documents]


def _says_it_has_ended(document: Document) -> bool:
    """Return whether a document says that it no longer holds, in spite of the role that it declares."""
    stage = document.stage
    return document.declared_role is Role.CANONICAL and stage is not None and stage.role is Role.HISTORICAL


def _text_or_joined_items(document: Document, key: str) -> str:
    return document.text(key) or ", ".join(document.items(key))
