"""Finding the owner of each adopted record, and writing a document for each owner that has none."""

import os

from sayso.base.paths import child
from sayso.documents.editing import templates
from sayso.documents.editing.creating import owners_folder
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, Owner
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold, slug


class AdoptedOwners:
    """The owners of the records in one folder. `default_owner` is the last resort."""

    def __init__(self, knowledge: KnowledgeBase, transaction: Transaction, folder: str, default_owner: str) -> None:
        self._knowledge = knowledge
        self._transaction = transaction
        self._folder = folder
        self._default_owner = default_owner
        self._created_owner_ids: dict[str, str] = {}  # by the folded name under which the owner was met
        self._created_paths: set[str] = set()
        self.unowned: list[str] = []  # the canonical records that nothing names an owner for
        self.notes: list[Note] = []

    def id_for(self, document: Document, role: Role) -> str | None:
        """Return the id to write as a document's owner, or None if there is no single owner."""
        owner = self._knowledge.owner_of(document.path)
        if owner is None and self._default_owner:
            owner = self._knowledge.owner_named(self._default_owner)

        if owner is None:
            if role is Role.CANONICAL:
                self.unowned.append(document.path)
            return None
        if owner.path:
            return owner.id
        if len(document.items("owner")) > 1:
            message = f"It names several owners, `{owner.id}`: choose one, or make them a team."
            self.notes.append(Note(document.path, message))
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
        path = child(folder, f"{name}.md")
        self._created_paths.add(path)
        self._transaction.write(path, templates.render_document(Role.OWNER, owner.id, keys))
        return owner_id

    def _is_taken(self, path: str) -> bool:
        return path in self._created_paths or os.path.lexists(self._knowledge.project.root / path)


def _short_name(handle: str) -> str:
    """Return `platform` for `@acme/platform`, and `ada` for `ada@example.org`."""
    _, _, member = handle.rpartition("/")
    name, _, _ = member.lstrip("@").partition("@")
    return slug(name) or "owner"
