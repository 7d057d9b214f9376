"""Moving a file or folder, and repairing every reference to it and from it."""

import os
import re
from collections.abc import Iterator

from sayso.base import config
from sayso.base.errors import SaysoError, UsageError
from sayso.base.findings import Edit
from sayso.base.paths import basename, child, is_within, parent
from sayso.documents import suppressions
from sayso.documents.editing.moved_keys import keys_after_move
from sayso.documents.editing.moved_links import link_edits, mention_edits
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.settings import set_governed_folders
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase, governed_folders
from sayso.documents.upstream import lock
from sayso.filetree import EntryKind
from sayso.project.project import Project

_SETTINGS_FILE = re.compile(
    r"""
    \.(?:ya?ml|toml|json|ini|cfg|sh|gradle)$
    | (?:^|/)(?:Dockerfile|Makefile|justfile|\.\w+ignore)$
    """,
    re.VERBOSE,
)


def move(project: Project, old: str, new: str, *, dry_run: bool = False) -> EditOutcome:
    """Move a file or folder, and repair the references. As with `mv`, a `new` that is a folder takes `old` in."""
    relocation = _plan_relocation(project, old, new)
    knowledge = KnowledgeBase(project)
    transaction = Transaction(project)

    edits, notes = link_edits(project, relocation)
    edits.extend(mention_edits(project, transaction, relocation))
    edits = _one_for_each_position(edits)
    transaction.edit(edits)

    for path, document in knowledge.documents.items():
        if path not in project.tree.symlinks:
            keys, key_notes = keys_after_move(knowledge, document, relocation)
            transaction.set_keys(path, keys)
            notes += key_notes

    _update_suppressions(project, transaction, relocation, edits)
    _update_lock(project, transaction, relocation)
    _update_governed_folders(project, transaction, relocation)
    transaction.move(relocation.old, relocation.new)

    notes.extend(_settings_to_review(knowledge, transaction, relocation))
    notes.extend(_broken_symlinks(project, relocation))
    notes.extend(_unreadable_documents(project))
    return commit_and_report(transaction, notes, dry_run=dry_run)


def _plan_relocation(project: Project, old: str, new: str) -> Relocation:
    """Return the move that the two arguments ask for, or refuse one that cannot be made."""
    tree = project.tree
    source = project.path_of(old)
    target = project.path_of(new)
    if not source or tree.find(source).kind in (EntryKind.MISSING, EntryKind.IGNORED):
        raise UsageError("no-such-path", f"{old} is no file or folder of the project.", "Check the spelling.")

    is_spelled_as_folder = new.endswith(("/", os.sep))
    if tree.is_folder(target) or (is_spelled_as_folder and tree.is_file(source)):
        target = child(target, basename(source))
    if is_within(target, source) or ".git" in target.split("/"):
        fix = "Name a place outside it, and outside .git."
        raise UsageError("usage", f"{source} cannot be moved to {target}.", fix)
    if _is_taken(project, target, source=source):
        raise SaysoError("exists", f"{target} already exists.", "Choose another name, or remove it first.")
    return Relocation(old=source, new=target)


def _is_taken(project: Project, target: str, *, source: str) -> bool:
    if basename(target) in project.tree.listing(parent(target)):
        return True
    # On a file system that ignores case, a new spelling of the same name seems to exist.
    return os.path.lexists(project.root / target) and target.lower() != source.lower()


def _one_for_each_position(edits: list[Edit]) -> list[Edit]:
    """Keep only the last of several edits that start at the same place."""
    edits_by_position = {(edit.path, edit.line, edit.column): edit for edit in edits}
    return list(edits_by_position.values())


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


def _settings_to_review(knowledge: KnowledgeBase, transaction: Transaction, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each settings file that still names the old path, or whose site has moved."""
    project = knowledge.project
    own_files = [config.FILE_NAME]
    if knowledge.codeowners.file:
        own_files.append(knowledge.codeowners.file)
    site_files = [
        renderer.config_file
        for renderer in project.renderers
        if renderer.config_file and relocation.affects(renderer.folder)
    ]
    other_files = [path for path in project.tree.files if _SETTINGS_FILE.search(path)]

    for file in dict.fromkeys(own_files + site_files + other_files):
        text = transaction.read(file).text if file in transaction.paths else project.text_or_nothing(file)
        is_named = _names_path(text, relocation.old, bare_word_counts=file in own_files)
        if is_named and file.startswith(".sayso/baselines/"):
            yield Note(file, "Compare it with the new path, then capture it again there with --replace.")
        elif file in site_files or (is_named and file != suppressions.FILE):
            advice = f"It refers to `{relocation.old}`: change that to `{relocation.new}` where it should follow."
            yield Note(relocation.apply(file), advice)


def _names_path(text: str, path: str, *, bare_word_counts: bool) -> bool:
    """Return whether a settings file names a path, other than as a key or as a part of a longer name."""
    ending = r"(?![\w.-]| *=)"
    is_bare_word = "/" not in path and "." not in path
    if is_bare_word and not bare_word_counts:
        ending = "/"  # in other tools' settings, a bare word is too often something else
    return bool(re.search(rf"(?<![\w.-]){re.escape(path)}{ending}", text))


def _broken_symlinks(project: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each symlink that moves without its target, or whose target moves without it."""
    for symlink in project.tree.symlinks:
        target = project.tree.find(symlink).path
        if relocation.affects(symlink) != relocation.affects(target):
            yield Note(relocation.apply(symlink), "This symlink must be made again.")


def _unreadable_documents(project: Project) -> Iterator[Note]:
    for path in project.pages:
        if not project.pages.is_readable(path):
            yield Note(path, "It cannot be read, so its links were not repaired.")
