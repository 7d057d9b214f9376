"""Adopting a folder of existing decision records: writing roles into them, and making the folder governed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import is_within, parent, relative
from sayso.documents.editing import adoption_notes, non_records, relation_notes, settings
from sayso.documents.editing.adopted_owners import AdoptedOwners
from sayso.documents.editing.adopted_topics import AdoptedTopics
from sayso.documents.editing.front_matter import Value, key_with_items, with_key_renamed
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.publishing import notes_on_site
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, Owner, governed_folders
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import Role
from sayso.project.project import Project

# The keys that a series may already use in another sense, and the names under which they are set aside.
NAMES_WHEN_SET_ASIDE = {"topics": "tags", "applies_to": "components"}

_DECISION_ROLES = (Role.CANONICAL, Role.DRAFT, Role.HISTORICAL)


def adopt(
    project: Project,
    folder: str,
    *,
    owner: str = "",
    contact: str = "",
    accepted_when_merged: bool = False,
    set_aside: Sequence[str] = (),
    dry_run: bool = False,
) -> EditOutcome:
    """Give each document in `folder` the role that its status implies.

    `owner` is the last resort for its owner. `contact` is where to reach that owner, or the only one that lacks it.
    """
    folder_path = project.path_of(folder)
    documents = _documents_in(KnowledgeBase(project), folder_path)
    if not documents or not project.tree.is_folder(folder_path):
        message = f"{folder} is no folder with Markdown documents."
        raise UsageError("no-documents", message, "Name the folder of the records.")

    transaction = Transaction(project)
    _govern(project, transaction, folder_path)
    if accepted_when_merged and folder_path not in project.config.decisions.accepted_when_merged:
        settings.accept_when_merged(transaction, folder_path)
    notes = list(notes_on_site(project, [folder_path], is_wanted=False))
    templates = non_records.find_templates(documents)
    notes += _exclude_templates(transaction, templates)

    knowledge = KnowledgeBase(settings.with_planned_settings(project, transaction))
    default_owner = Owner(id=owner, contact=contact.strip())
    adoption = _Adoption(knowledge, transaction, folder_path, default_owner=default_owner, templates=templates)
    notes += adoption.run(set_aside, dry_run=dry_run)
    outcome = commit_and_report(transaction, list(dict.fromkeys(notes)), dry_run=dry_run)
    return outcome._replace(without_contact=sorted(adoption.owners.without_contact))


def _documents_in(knowledge: KnowledgeBase, folder: str) -> list[Document]:
    paths = [path for path in knowledge.documents if is_within(path, folder)]
    return [knowledge.documents[path] for path in paths if not knowledge.is_part_of_skill(path)]


def _govern(project: Project, transaction: Transaction, folder: str) -> None:
    """List a folder under the setting `kb`, unless that covers it already."""
    folders = governed_folders(project)
    is_covered = any(is_within(folder, governed) for governed in folders)
    if not is_covered or project.config.kb is None:
        settings.set_governed_folders(project, transaction, list(dict.fromkeys([*folders, folder])))


def _exclude_templates(transaction: Transaction, templates: Sequence[Document]) -> Iterator[Note]:
    """Leave the templates out of the project, since every copy would inherit a role that was written into one."""
    for template in templates:
        if template.declared_role in _DECISION_ROLES:
            continue  # the team has said that it is a record
        settings.exclude_file(transaction, template.path)
        advice = "If it is a record, undo that and add `role`."
        if template.text("role"):
            advice = "Take out its `role`, which every copy inherits."
        yield Note(template.path, f"It was taken for the template, and is under `exclude` in sayso.toml. {advice}")


class _Adoption:
    """Gathers the change to the records of one folder, and notes on what a person must decide."""

    def __init__(
        self,
        knowledge: KnowledgeBase,
        transaction: Transaction,
        folder: str,
        *,
        default_owner: Owner,
        templates: Sequence[Document],
    ) -> None:
        self._knowledge = knowledge
        self._transaction = transaction
        self._folder = folder
        self.owners = AdoptedOwners(knowledge, transaction, folder, default_owner)
        self._records = _documents_in(knowledge, folder)
        self._templates = [template for template in templates if template.path not in knowledge.documents]
        self._topics = AdoptedTopics(self._records, self._templates)
        self._disputes = relation_notes.find_disputes(knowledge)
        self._attachments: list[str] = []
        self._unread_statuses: dict[str, str] = {}
        self._without_role: list[Document] = []
        self._notes: list[Note] = []

    def run(self, set_aside: Sequence[str], *, dry_run: bool) -> list[Note]:
        """Write the keys that the records lack, and return what is left to decide."""
        records = self._records
        for key in set_aside:
            records = [self._set_aside(record, key) for record in records]
        self._topics.reserve(self._knowledge, records)
        amendments = self._unwritten_amendments()
        for record in records:
            self._adopt_record(record, amendments[record.path])
        self.owners.write()

        def shift(path: str, line: int) -> int:
            return line if dry_run else self._line_after_writing(path, line)

        return [*self._notes, *self.owners.notes, *self._questions(records, shift)]

    def _line_after_writing(self, path: str, line: int) -> int:
        """Return where a line of a document will be. Those of its body move down as its front matter grows."""
        project = self._knowledge.project
        if line < project.pages[path].body_line or not project.pages.is_readable(path):
            return line
        return line + len(self._transaction.read(path).lines()) - len(project.read(path).lines())

    def _questions(self, records: Sequence[Document], shift: adoption_notes.LineShift) -> Iterator[Note]:
        """Yield the notes that can be written only once all records have been seen."""
        knowledge = self._knowledge
        folder = self._folder
        paths = {record.path for record in records}
        with_status = [record for record in records if record.status]
        without_status = [record for record in self._without_role if not record.status]
        has_statuses = len(with_status) >= len(without_status)

        yield from adoption_notes.missing_roles(folder, self._without_role, has_statuses=has_statuses)
        yield from adoption_notes.unread_statuses(folder, self._unread_statuses)
        yield from adoption_notes.attachments(folder, self._attachments)
        yield from adoption_notes.missing_owners(folder, self.owners.unowned)
        yield from adoption_notes.similar_titles(folder, self._topics.namesakes)
        yield from adoption_notes.shared_topics(knowledge, folder, records, self._topics.first_sources)
        yield from adoption_notes.empty_scopes(knowledge, folder, records)
        yield from adoption_notes.defects(knowledge, paths, shift)
        yield from adoption_notes.repeated_numbers(knowledge, folder, paths)
        yield from relation_notes.retirements(knowledge, records, shift)
        yield from relation_notes.unsure_changes(knowledge, folder, paths, shift)
        yield from relation_notes.unresolved_claims(knowledge, paths)
        without_front_matter = {record.path for record in self._records if not record.values}
        if without_front_matter.intersection(self._transaction.paths):
            yield from adoption_notes.tools_without_front_matter(knowledge.project, folder)

    def _note(self, document: Document, message: str) -> None:
        self._notes.append(Note(document.path, message))

    def _set_aside(self, document: Document, key: str) -> Document:
        """Rename a key that a record uses in its own sense, and return the record without it."""
        new_key = NAMES_WHEN_SET_ASIDE[key]
        if key not in document.values or document.is_skill:
            return document
        if key == "topics" and document.topics == [self._topics.proposed_for(document)]:
            return document  # an earlier run wrote it
        if new_key in document.values:
            self._note(document, f"It has `{new_key}` already, so `{key}` was not set aside.")
            return document
        try:
            file = with_key_renamed(self._transaction.read(document.path), document.path, key, new_key)
        except SaysoError as error:
            self._note(document, f"{error.message} {error.fix}")
            return document
        self._transaction.write(document.path, file.encode(file.verbatim))
        return document._replace(values={name: value for name, value in document.values.items() if name != key})

    def _unwritten_amendments(self) -> dict[str, dict[str, list[str]]]:
        """Return the items that `amends` and `amended_by` lack in each record, where both records are in force."""
        knowledge = self._knowledge
        written = {
            (amendment.old, amendment.new, amendment.stated_in)
            for amendment in knowledge.amendments.stated
            if amendment.claim.strict
        }
        items: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for old, later_paths in knowledge.amendments.amended_by.items():
            if old in self._disputes:
                continue
            for new in later_paths:
                if knowledge.roles[old] is not Role.CANONICAL or knowledge.roles[new] is not Role.CANONICAL:
                    continue
                if (old, new, old) not in written:
                    items[old]["amended_by"].append(relative(new, parent(old)))
                if (old, new, new) not in written:
                    items[new]["amends"].append(relative(old, parent(new)))
        return items

    def _adopt_record(self, document: Document, amendments: dict[str, list[str]]) -> None:
        """Write the role, the owner, the topic and the amendments that a record lacks."""
        role = self._role_for(document)
        if role is None:
            return

        keys: dict[str, Value] = {}
        if not document.declared_role:
            keys["role"] = role.value
        if role in _DECISION_ROLES:
            owner_id = self.owners.id_for(document, role)
            if owner_id is not None:
                keys["owner"] = owner_id
        if role is Role.CANONICAL and not document.topics and not document.is_skill:
            keys["topics"] = [self._topics.assign(document)]
        for key, items in amendments.items():
            keys |= key_with_items(document, key, items)

        try:
            self._transaction.set_keys(document.path, keys)
        except SaysoError as error:
            self._note(document, f"{error.message} {error.fix}")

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
        if non_records.is_guide(document):
            return Role.REFERENCE
        if non_records.is_attachment(document, self._knowledge.documents):
            self._attachments.append(document.path)
            return Role.REFERENCE
        if role is Role.REFERENCE:
            self._without_role.append(document)
            return None
        if self._is_in_doubt(document, role):
            return None
        return role

    def _is_in_doubt(self, document: Document, role: Role) -> bool:
        """Return whether there is a sign against the role that a record's status implies, and if so, note it."""
        project = self._knowledge.project
        if any(non_records.is_unfilled_copy(project, document, template) for template in self._templates):
            self._note(document, "It is a copy of the template: fill it in, or add `role`.")
            return True
        if document.path in self._disputes:
            self._note(document, relation_notes.on_dispute(self._disputes[document.path]))
            return True
        words = non_records.words_against_acceptance(document)
        if words and role is Role.CANONICAL:
            self._unread_statuses[document.path] = words
            return True
        return False
