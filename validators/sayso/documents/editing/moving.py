"""Moving a file or folder, and repairing every reference to it and from it."""

from collections.abc import Iterator

from sayso.base.findings import Edit
from sayso.documents import suppressions
from sayso.documents.editing import move_damage, move_mentions, move_surroundings
from sayso.documents.editing.move_limits import plan_relocation
from sayso.documents.editing.moved_keys import keys_after_move
from sayso.documents.editing.moved_links import link_edits, mention_edits
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.rehearsal import rehearse
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.settings import set_governed_folders
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, governed_folders
from sayso.documents.links.references import ProjectLinks
from sayso.documents.upstream import lock
from sayso.project.project import Project


def move(project: Project, old: str, new: str, *, dry_run: bool = False) -> EditOutcome:
    """Move a file or folder, and repair the references. As with `mv`, a `new` that is a folder takes `old` in."""
    transaction = Transaction(project)
    relocation = plan_relocation(project, old, new)
    knowledge = KnowledgeBase(project)
    links = ProjectLinks(project)
    references = list(links)

    with rehearse(project, transaction, relocation) as unedited:
        edits = link_edits(links, references, ProjectLinks(unedited), relocation)
    edits.extend(mention_edits(project, transaction, relocation))
    transaction.edit(edits)

    notes = []
    moved_files = list(filter(relocation.affects, project.tree.files))
    for path, document in knowledge.documents.items():
        if path not in project.tree.symlinks:
            keys, key_notes = keys_after_move(knowledge, document, relocation, moved_files)
            transaction.set_keys(path, keys)
            notes += key_notes

    _update_suppressions(project, transaction, relocation, edits)
    _update_lock(project, transaction, relocation)
    _update_governed_folders(project, transaction, relocation)

    with rehearse(project, transaction, relocation) as moved:
        notes.extend(move_damage.damaged_links(project, references, moved, relocation))
        notes.extend(move_damage.damaged_symlinks(project, moved, relocation))
        notes.extend(move_damage.damaged_knowledge(knowledge, moved, relocation))
        notes.extend(move_mentions.newly_published(project, moved, relocation))
        mentions = list(move_mentions.stale_mentions(project, moved, relocation))
    notes.extend(move_damage.doubtful_routes(project, references, relocation))
    notes.extend(mentions)
    named_by_line = {note.path for note in mentions}
    settings = move_surroundings.settings_to_review(knowledge, transaction, relocation)
    notes.extend(note for note in settings if note.path not in named_by_line)
    notes.extend(move_surroundings.changes_in_ignoring(project, relocation))
    notes.extend(move_surroundings.references_in_other_projects(project, relocation))
    notes.extend(_unreadable_documents(project))
    transaction.move(relocation.old, relocation.new)
    return commit_and_report(transaction, list(set(notes)), dry_run=dry_run)


def _update_suppressions(project: Project, transaction: Transaction, relocation: Relocation, edits: list[Edit]) -> None:
    """Let each stored suppression follow its file, and its subject too if that is a link that was edited."""
    new_subjects = {(edit.path, edit.old): edit.new for edit in edits}
    entries = list(suppressions.read(project).elements())
    moved_entries = []
    for entry in entries:
        subject = new_subjects.get((entry.path, entry.subject), entry.subject)
        moved_entries.append(entry._replace(path=relocation.apply(entry.path), subject=subject))
    if moved_entries != entries:
        transaction.write(suppressions.FILE, suppressions.render(moved_entries))


def _update_lock(project: Project, transaction: Transaction, relocation: Relocation) -> None:
    locked = lock.read(project)
    if any(relocation.affects(consumer) for consumer, _ in locked):
        moved = {(relocation.apply(consumer), rule): reviewed for (consumer, rule), reviewed in locked.items()}
        transaction.write(lock.FILE, lock.render(moved))


def _update_governed_folders(project: Project, transaction: Transaction, relocation: Relocation) -> None:
    folders = list(governed_folders(project))
    moved_folders = [relocation.apply(folder) for folder in folders]
    if moved_folders != folders:
        set_governed_folders(project, transaction, moved_folders)


def _unreadable_documents(project: Project) -> Iterator[Note]:
    for path in project.pages:
        if not project.pages.is_readable(path):
            yield Note(path, "It cannot be read, so its links were not repaired.")
