"""Bringing existing decision records under governance."""

import os
import re
from collections.abc import Iterator

from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import child, is_within, stem
from sayso.documents.editing import templates
from sayso.documents.editing.creating import owners_folder
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import Note, Outcome, conclude
from sayso.documents.editing.settings import govern
from sayso.documents.editing.transaction import Change
from sayso.documents.knowledge.base import Knowledge, Owner, governed_folders
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import is_index, name_of, number_of
from sayso.documents.knowledge.vocabulary import Role, fold, slug
from sayso.project.project import Project

_TEMPLATE = re.compile(r"(?:^|[-_])template(?:$|[-_.])", re.IGNORECASE)


def adopt(project: Project, folder: str, *, owner: str = "", dry_run: bool = False) -> Outcome:
    """Give each document in `folder` the role that its status implies. `owner` is the last resort for its owner."""
    adoption = _Adoption(project, project.path_of(folder), owner)
    documents = adoption.knowledge.documents
    paths = [path for path in documents if is_within(path, adoption.folder)]
    if not paths or not project.tree.is_folder(adoption.folder):
        raise UsageError(
            "no-documents", f"{folder} is no folder with Markdown documents.", "Name the folder of the records."
        )
    for path in paths:
        if adoption.knowledge.skill_of(path) in (None, path):
            adoption.take(documents[path])
    adoption.govern()
    return conclude(adoption.change, [*adoption.notes, *adoption.loose_ends(set(paths))], dry_run=dry_run)


class _Adoption:
    def __init__(self, project: Project, folder: str, fallback: str) -> None:
        self.project, self.folder, self.fallback = project, folder, fallback
        self.knowledge, self.change = Knowledge(project), Change(project)
        self.notes: list[Note] = []
        self.topics = {topic: paths[0] for topic, paths in self.knowledge.sources.items()}
        self.new_owners: dict[str, str] = {}

    def take(self, document: Document) -> None:
        path, role = document.path, self.role_for(document)
        if role is None:
            return
        keys: dict[str, Value] = {} if document.declared else {"role": role.value}
        if role in (Role.CANONICAL, Role.DRAFT, Role.HISTORICAL):
            whose = self.knowledge.owner_of(path) or (
                self.knowledge.owner_named(self.fallback) if self.fallback else None
            )
            if whose and not whose.path and len(document.items("owner")) > 1:
                self.notes.append(
                    Note(path, f"It names several owners, `{whose.id}`: choose one, or make them a team.")
                )
            elif whose:
                keys["owner"] = self.id_of(whose, as_written=bool(document.text("owner")))
            elif role is Role.CANONICAL:
                self.notes.append(Note(path, "Nothing names its owner: pass --owner, or add `owner`."))
        if role is Role.CANONICAL and not document.topics and not document.is_skill:
            keys["topics"] = [self.topic_for(document)]
        for topic in document.topics if role is Role.CANONICAL else ():
            if (rival := self.knowledge.sources.get(topic, [path])[0]) != path:
                self.notes.append(Note(path, f"It shares the topic `{topic}` with {rival}: leave it to one of them."))
        try:
            self.change.set_keys(path, keys)
        except SaysoError as error:
            self.notes.append(Note(path, f"{error.message} {error.fix}"))

    def role_for(self, document: Document) -> Role | None:
        path, role = document.path, self.knowledge.roles[document.path]
        if role is Role.UNKNOWN:
            doubt = "It cannot be read: `sayso check` says why."
        elif document.declared:
            return document.declared
        elif document.text("role"):
            doubt = f"Its `role`, `{document.text('role')}`, is not one of Sayso's."
        elif _TEMPLATE.search(stem(path)):
            return Role.REFERENCE
        elif role is not Role.REFERENCE or is_index(path):
            return role
        elif document.status:
            doubt = f"Its status, `{document.status.text[:60]}`, implies no role: add `role`."
        else:
            doubt = "It has no status: add `role`."
        self.notes.append(Note(path, doubt))
        return None

    def topic_for(self, document: Document) -> str:
        topic = proposed = slug(document.title) or name_of(document.path)[1]
        count = 1
        while topic in self.topics:
            topic = f"{proposed}-{(count := count + 1)}"
        if topic != proposed:
            doubt = f"Its title is like that of {self.topics[proposed]}, so it got the topic `{topic}`."
            self.notes.append(Note(document.path, f"{doubt} If one replaces the other, run `sayso supersede`."))
        self.topics[topic] = document.path
        return topic

    def id_of(self, owner: Owner, *, as_written: bool) -> str:
        """The owner's id, with a document made for it if it has none."""
        name = slug(owner.id.rpartition("/")[2].lstrip("@").partition("@")[0]) or "owner"
        if owner.path or (not as_written and name in self.knowledge.owners):
            return owner.id if owner.path else name
        if fold(owner.id) not in self.new_owners:
            folder = owners_folder(self.knowledge, self.folder)
            while (path := child(folder, f"{name}.md")) in self.change.paths or os.path.lexists(
                self.project.root / path
            ):
                name += "-owner"
            own_id = self.new_owners[fold(owner.id)] = owner.id if as_written else name
            keys: dict[str, Value] = {
                "id": own_id * (own_id != name),
                "contact": owner.contact or owner.id * ("@" in owner.id),
            }
            self.change.write(path, templates.document(Role.OWNER, owner.id, keys))
        return self.new_owners[fold(owner.id)]

    def govern(self) -> None:
        folders = governed_folders(self.project)
        if self.project.config.kb is None or not any(is_within(self.folder, folder) for folder in folders):
            govern(self.project, self.change, list(dict.fromkeys([*folders, self.folder])))

    def loose_ends(self, paths: set[str]) -> Iterator[Note]:
        for path, claim, candidates in self.knowledge.succession.unresolved:
            if path in paths and not _TEMPLATE.search(stem(path)) and not claim.reference.startswith("http"):
                relation = "successor" if claim.is_successor else "predecessor"
                yield Note(
                    path, f"Its {relation} `{claim.reference}` {'is ambiguous' if candidates else 'is not here'}."
                )
        for path in paths & self.project.pages.remarkable.keys():
            if self.knowledge.roles[path] is not Role.UNKNOWN:
                yield from (
                    Note(path, f"Line {found.line}: {found.message}") for found in self.project.pages[path].defects
                )
        firsts: dict[object, str] = {}
        for path in sorted(paths):
            if (
                (number := number_of(path))
                and self.knowledge.roles[path] is not Role.REFERENCE
                and firsts.setdefault(number, path) != path
            ):
                yield Note(path, f"It has the same number as {firsts[number]}.")
