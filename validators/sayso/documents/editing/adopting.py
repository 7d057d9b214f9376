"""Adopting a folder of existing decision records: writing roles into them, and making the folder governed."""

import os
import re
from collections.abc import Iterator

from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import child, is_within, stem
from sayso.documents.editing import templates
from sayso.documents.editing.creating import owners_folder
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.settings import set_governed_folders
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, Owner, governed_folders
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import SeriesNumber, is_index, number_of, series_and_name
from sayso.documents.knowledge.vocabulary import Role, fold, slug
from sayso.project.project import Project

_TEMPLATE_NAME = re.compile(r"(?:^|[-_])template(?:$|[-_.])", re.IGNORECASE)
_DECISION_ROLES = (Role.CANONICAL, Role.DRAFT, Role.HISTORICAL)
_LONGEST_QUOTED_STATUS = 60


def adopt(project: Project, folder: str, *, owner: str = "", dry_run: bool = False) -> EditOutcome:
    """Give each document in `folder` the role that its status implies. `owner` is the last resort for its owner."""
    folder_path = project.path_of(folder)
    knowledge = KnowledgeBase(project)
    paths = [path for path in knowledge.documents if is_within(path, folder_path)]
    if not paths or not project.tree.is_folder(folder_path):
        message = f"{folder} is no folder with Markdown documents."
        raise UsageError("no-documents", message, "Name the folder of the records.")

    adoption = _Adoption(knowledge, folder_path, default_owner=owner)
    for path in paths:
        if not knowledge.is_part_of_skill(path):
            adoption.adopt_document(knowledge.documents[path])
    adoption.govern_folder()

    notes = [
        *adoption.notes,
        *_unresolved_claims(knowledge, set(paths)),
        *_defects(knowledge, set(paths)),
        *_repeated_numbers(knowledge, paths),
    ]
    return commit_and_report(adoption.transaction, notes, dry_run=dry_run)


class _Adoption:
    """Gathers the change that adopts one folder, and notes on what a person must decide."""

    def __init__(self, knowledge: KnowledgeBase, folder: str, *, default_owner: str) -> None:
        self._project = knowledge.project
        self._knowledge = knowledge
        self._folder = folder
        self._default_owner = default_owner
        self._sources_by_topic = {topic: paths[0] for topic, paths in knowledge.sources.items()}
        self._created_owner_ids: dict[str, str] = {}  # by the folded name under which the owner was met
        self.transaction = Transaction(knowledge.project)
        self.notes: list[Note] = []

    def adopt_document(self, document: Document) -> None:
        """Write the role, the owner and the topic that a document lacks."""
        role = self._role_for(document)
        if role is None:
            return

        keys: dict[str, Value] = {}
        if not document.declared_role:
            keys["role"] = role.value
        if role in _DECISION_ROLES:
            owner_id = self._owner_for(document, role)
            if owner_id is not None:
                keys["owner"] = owner_id
        if role is Role.CANONICAL:
            if not document.topics and not document.is_skill:
                keys["topics"] = [self._new_topic_for(document)]
            self._note_shared_topics(document)

        try:
            self.transaction.set_keys(document.path, keys)
        except SaysoError as error:
            self._note(document, f"{error.message} {error.fix}")

    def govern_folder(self) -> None:
        """List the folder under the setting `kb`, unless that covers it already."""
        folders = list(governed_folders(self._project))
        is_covered = any(is_within(self._folder, folder) for folder in folders)
        if is_covered and self._project.config.kb is not None:
            return
        folders.append(self._folder)
        set_governed_folders(self._project, self.transaction, list(dict.fromkeys(folders)))

    def _note(self, document: Document, message: str) -> None:
        self.notes.append(Note(document.path, message))

    def _role_for(self, document: Document) -> Role | None:
        """Return the role that a document should have. If that is in doubt, leave a note and return None."""
        role = self._knowledge.roles[document.path]
        if role is Role.UNKNOWN:
            self._note(document, "It cannot be read: `sayso check` says why.")
            return None
        if document.declared_role:
            return document.declared_role
        if document.text("role"):
            self._note(document, f"Its `role`, `{document.text('role')}`, is not one of Sayso's.")
            return None
        if _is_template(document.path):
            return Role.REFERENCE
        if role is not Role.REFERENCE or is_index(document.path):
            return role

        if document.status:
            status = document.status.text[:_LONGEST_QUOTED_STATUS]
            self._note(document, f"Its status, `{status}`, implies no role: add `role`.")
        else:
            self._note(document, "It has no status: add `role`.")
        return None

    def _new_topic_for(self, document: Document) -> str:
        """Return a topic made from a document's title, with a number after it if another document has it."""
        _, name = series_and_name(document.path)
        proposed = slug(document.title) or name
        topic = proposed
        suffix = 1
        while topic in self._sources_by_topic:
            suffix += 1
            topic = f"{proposed}-{suffix}"

        if topic != proposed:
            doubt = f"Its title is like that of {self._sources_by_topic[proposed]}, so it got the topic `{topic}`."
            self._note(document, f"{doubt} If one replaces the other, run `sayso supersede`.")
        self._sources_by_topic[topic] = document.path
        return topic

    def _note_shared_topics(self, document: Document) -> None:
        for topic in document.topics:
            sources = self._knowledge.sources.get(topic)
            if sources and sources[0] != document.path:
                self._note(document, f"It shares the topic `{topic}` with {sources[0]}: leave it to one of them.")

    def _owner_for(self, document: Document, role: Role) -> str | None:
        """Return the id to write as a document's owner, or None if there is no single owner."""
        owner = self._knowledge.owner_of(document.path)
        if owner is None and self._default_owner:
            owner = self._knowledge.owner_named(self._default_owner)

        if owner is None:
            if role is Role.CANONICAL:
                self._note(document, "Nothing names its owner: pass --owner, or add `owner`.")
            return None
        if owner.path:
            return owner.id
        if len(document.items("owner")) > 1:
            self._note(document, f"It names several owners, `{owner.id}`: choose one, or make them a team.")
            return None
        return self._id_for_undocumented(owner, keep_spelling=bool(document.text("owner")))

    def _id_for_undocumented(self, owner: Owner, *, keep_spelling: bool) -> str:
        """Return the id for an owner that has no document, and create one unless its short name has one."""
        name = _short_name(owner.id)
        if not keep_spelling and name in self._knowledge.owners:
            return name
        key = fold(owner.id)
        if key not in self._created_owner_ids:
            self._created_owner_ids[key] = self._create_owner(owner, name, keep_spelling=keep_spelling)
        return self._created_owner_ids[key]

    def _create_owner(self, owner: Owner, name: str, *, keep_spelling: bool) -> str:
        """Write a document for an owner, in a file called `name` if that is free, and return the owner's id."""
        folder = owners_folder(self._knowledge, self._folder)
        while self._is_taken(child(folder, f"{name}.md")):
            name += "-owner"
        owner_id = owner.id if keep_spelling else name

        keys: dict[str, Value] = {}
        if owner_id != name:
            keys["id"] = owner_id
        if owner.contact:
            keys["contact"] = owner.contact
        elif "@" in owner.id:
            keys["contact"] = owner.id
        self.transaction.write(child(folder, f"{name}.md"), templates.render_document(Role.OWNER, owner.id, keys))
        return owner_id

    def _is_taken(self, path: str) -> bool:
        return path in self.transaction.paths or os.path.lexists(self._project.root / path)


def _is_template(path: str) -> bool:
    return bool(_TEMPLATE_NAME.search(stem(path)))


def _short_name(handle: str) -> str:
    """Return `platform` for `@acme/platform`, and `ada` for `ada@example.org`."""
    _, _, member = handle.rpartition("/")
    name, _, _ = member.lstrip("@").partition("@")
    return slug(name) or "owner"


def _unresolved_claims(knowledge: KnowledgeBase, paths: set[str]) -> Iterator[Note]:
    for path, claim, candidates in knowledge.succession.unresolved:
        if path not in paths or _is_template(path) or claim.reference.startswith("http"):
            continue
        relation = "successor" if claim.is_successor else "predecessor"
        problem = "is ambiguous" if candidates else "is not here"
        yield Note(path, f"Its {relation} `{claim.reference}` {problem}.")


def _defects(knowledge: KnowledgeBase, paths: set[str]) -> Iterator[Note]:
    pages = knowledge.project.pages
    for path in paths & pages.remarkable.keys():
        if knowledge.roles[path] is Role.UNKNOWN:
            continue  # it has a note already
        for defect in pages[path].defects:
            yield Note(path, f"Line {defect.line}: {defect.message}")


def _repeated_numbers(knowledge: KnowledgeBase, paths: list[str]) -> Iterator[Note]:
    first_paths: dict[SeriesNumber, str] = {}
    for path in sorted(paths):
        number = number_of(path)
        if number is None or knowledge.roles[path] is Role.REFERENCE:
            continue
        if number in first_paths:
            yield Note(path, f"It has the same number as {first_paths[number]}.")
        else:
            first_paths[number] = path
