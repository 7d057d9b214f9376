"""Finding the owner of each adopted record, and writing a document for each owner that has none."""

import os

from sayso.base.errors import SaysoError
from sayso.base.paths import child, stem
from sayso.documents.editing import templates
from sayso.documents.editing.contacts import handle_named, short_name
from sayso.documents.editing.creating import owners_folder
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, Owner
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role, fold


class AdoptedOwners:
    """The owners of the records in one folder. `default_owner` is the last resort, with the contact that was given."""

    def __init__(self, knowledge: KnowledgeBase, transaction: Transaction, folder: str, default_owner: Owner) -> None:
        self._knowledge = knowledge
        self._transaction = transaction
        self._folder = folder
        self._default_owner = default_owner
        self._owners: dict[str, Owner] = {}  # all that own a record, by the path of their document
        self._new_titles: dict[str, str] = {}  # of the documents that are yet to be written, by path
        self._new_ids: dict[str, str] = {}  # by the folded name under which the owner was met
        self.unowned: list[str] = []  # the canonical records that nothing names an owner for
        self.without_contact: list[str] = []  # the documents of those that nobody can reach
        self.notes: list[Note] = []

    def id_for(self, document: Document, role: Role) -> str | None:
        """Return the id to write as a document's owner, or None if there is no single owner."""
        owner = self._knowledge.owner_of(document.path)
        if owner is None and self._default_owner.id:
            owner = self._knowledge.owner_named(self._default_owner.id)

        if owner is None:
            if role is Role.CANONICAL:
                self.unowned.append(document.path)
            return None
        if owner.path:
            self._owners[owner.path] = owner
            return owner.id
        if len(document.items("owner")) > 1:
            message = f"It names several owners, `{owner.id}`: choose one, or make them a team."
            self.notes.append(Note(document.path, message))
            return None
        return self._id_for_undocumented(owner, keep_spelling=bool(document.text("owner")))

    def write(self) -> None:
        """Write the documents and the contacts that the owners lack, once every record has been seen."""
        given_to = self._path_for_given_contact()
        contacts = [owner.contact for owner in self._owners.values()]
        is_written = any(contact.endswith(self._default_owner.contact) for contact in contacts)
        if self._default_owner.contact and not given_to and not is_written:
            message = "--contact was not used: name an owner of these records that has none, with --owner."
            self.notes.append(Note(self._folder or ".", message))

        for path, owner in self._owners.items():
            if path == given_to:
                # A handle from CODEOWNERS stays first, since that is how it stands for this owner.
                contact = " ".join(dict.fromkeys([*owner.contact.split(), self._default_owner.contact]))
            else:
                contact = owner.contact or handle_named(self._knowledge, owner.id)
            if path in self._new_titles:
                self._create(path, owner.id, contact)
            elif contact != owner.contact:
                self._add_contact(path, contact)
            if not contact:
                self.without_contact.append(path)

    def _id_for_undocumented(self, owner: Owner, *, keep_spelling: bool) -> str:
        """Return the id for an owner that has no document, and plan one unless its short name has one."""
        name = short_name(owner.id)
        if not keep_spelling and name in self._knowledge.owners:
            namesake = self._knowledge.owners[name][0]
            self._owners[namesake.path] = self._knowledge.owner_named(name)
            return name
        key = fold(owner.id)
        if key not in self._new_ids:
            path = self._free_path(name)
            self._new_ids[key] = owner.id if keep_spelling else stem(path)
            self._new_titles[path] = owner.id
            contact = owner.contact
            if not contact and "@" in owner.id:
                contact = owner.id
            self._owners[path] = Owner(id=self._new_ids[key], contact=contact, path=path)
        return self._new_ids[key]

    def _free_path(self, name: str) -> str:
        folder = owners_folder(self._knowledge, self._folder)
        while self._is_taken(child(folder, f"{name}.md")):
            name += "-owner"
        return child(folder, f"{name}.md")

    def _is_taken(self, path: str) -> bool:
        return path in self._new_titles or os.path.lexists(self._knowledge.project.root / path)

    def _path_for_given_contact(self) -> str | None:
        """Return the document of the owner that was named, or else of the only one. A written contact is kept."""
        name, contact, _ = self._default_owner
        if not contact:
            return None
        paths = list(self._owners)
        if name:
            paths = [path for path in paths if short_name(self._owners[path].id) == short_name(name)]
        open_paths = [path for path in paths if path in self._new_titles or not self._owners[path].contact]
        if len(open_paths) != 1:
            return None
        return open_paths[0]

    def _create(self, path: str, owner_id: str, contact: str) -> None:
        keys: dict[str, Value] = {}
        if owner_id != stem(path):
            keys["id"] = owner_id
        keys["contact"] = contact
        self._transaction.write(path, templates.render_document(Role.OWNER, self._new_titles[path], keys))

    def _add_contact(self, path: str, contact: str) -> None:
        try:
            self._transaction.set_keys(path, {"contact": contact})
        except SaysoError as error:
            self.notes.append(Note(path, f"{error.message} {error.fix}"))
