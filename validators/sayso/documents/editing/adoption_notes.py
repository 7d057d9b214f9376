"""What adopting a series leaves to a person. A question that many records share is asked once."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from sayso.base.globs import FileIndex, TooManyAlternatives
from sayso.base.paths import child, parent
from sayso.base.wording import counted
from sayso.documents.editing.outcome import Note
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.shared_numbers import shared_numbers
from sayso.documents.knowledge.vocabulary import Role
from sayso.project.project import Project

# When more records than this raise the same question, it is asked once, of their folder.
_MOST_SINGLE_NOTES = 3
_LONGEST_QUOTE = 80

# Gives the number that a line of a file has once the front matter is written.
LineShift = Callable[[str, int], int]


def once_for_all(folder: str, messages: Mapping[str, str], *, several: str) -> list[Note]:
    """Return a few messages as notes on their paths, or many as one note in which `several` follows their number."""
    if len(messages) <= _MOST_SINGLE_NOTES:
        return [Note(path, message) for path, message in messages.items()]
    return [Note(folder or ".", f"{counted(len(messages), 'document')}, such as {min(messages)}, {several}")]


def quoted(text: str) -> str:
    """Return the start of a document's words, in quotes and without the targets of links."""
    words = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)
    lines = textwrap.wrap(words, _LONGEST_QUOTE, max_lines=1, placeholder="...")
    return f'"{"".join(lines)}"'


def missing_roles(folder: str, undecided: Sequence[Document], *, has_statuses: bool) -> Iterator[Note]:
    """Yield the notes on records whose status implies no role. `has_statuses` says whether most of the series has."""
    without_status = []
    paths_by_status = defaultdict(list)
    for document in undecided:
        if document.status:
            paths_by_status[quoted(document.status.text)].append(document.path)
        else:
            without_status.append(document.path)

    advice = "Add `role`."
    if not has_statuses:
        advice = (
            "If being merged is acceptance here, run this again with --accepted-when-merged, "
            "which sets `accepted_when_merged` under `[decisions]`. If not, add `role`."
        )
    messages = dict.fromkeys(without_status, f"It has no status. {advice}")
    yield from once_for_all(folder, messages, several=f"have no status. {advice}")

    advice = "add `role`, or say what the word means under `[decisions.statuses]` and run this again."
    for status, paths in paths_by_status.items():
        messages = dict.fromkeys(paths, f"Its status, {status}, implies no role: {advice}")
        yield from once_for_all(folder, messages, several=f"have the status {status}, which implies no role: {advice}")


def unread_statuses(folder: str, statements: Mapping[str, str]) -> list[Note]:
    """Return the notes on merged records that speak against their acceptance. `statements` has those words by path."""
    advice = "Being merged may not be acceptance there: add `role`."
    messages = {path: f"It says `{statement}`. {advice}" for path, statement in statements.items()}
    example = statements.get(min(statements, default=""))
    return once_for_all(folder, messages, several=f"say something like `{example}`. {advice}")


def attachments(folder: str, paths: Sequence[str]) -> list[Note]:
    """Return the notes on documents that were taken for parts of the record in whose folder they lie."""
    messages = dict.fromkeys(paths, "It lies in the folder of a record, and became a reference.")
    return once_for_all(folder, messages, several="lie in the folder of a record, and became references.")


def missing_owners(folder: str, paths: Sequence[str]) -> list[Note]:
    """Return the notes on canonical records that nothing names an owner for."""
    advice = "pass --owner, or add `owner`."
    messages = dict.fromkeys(paths, f"Nothing names its owner: {advice}")
    return once_for_all(folder, messages, several=f"have no owner: {advice}")


def similar_titles(folder: str, namesakes: Mapping[str, str]) -> list[Note]:
    """Return the notes on records whose topic was taken. `namesakes` has the document that took each."""
    advice = "If one replaces the other, run `sayso supersede`."
    messages = {
        path: f"Its title is like that of {other}, so its topic ends in a number. {advice}"
        for path, other in namesakes.items()
    }
    return once_for_all(
        folder, messages, several=f"have the title of another, so their topics end in a number. {advice}"
    )


def shared_topics(
    knowledge: KnowledgeBase, folder: str, records: Sequence[Document], first_sources: Mapping[str, str]
) -> Iterator[Note]:
    """Yield the notes on topics with several sources. Where there are many, the series may mean tags by `topics`."""
    notes = []
    for document in records:
        if knowledge.roles[document.path] is not Role.CANONICAL:
            continue
        for topic in document.topics:
            if first_sources[topic] != document.path:
                message = f"It shares the topic `{topic}` with {first_sources[topic]}: leave it to one of them."
                notes.append(Note(document.path, message))
    if len(notes) <= _MOST_SINGLE_NOTES:
        yield from notes
        return
    sharing = counted(len({note.path for note in notes}), "record")
    problem = f"A topic can have only one source, but `topics` overlap in {sharing}, such as {notes[0].path}."
    yield Note(folder or ".", f"{problem} If they are tags, run this again with `--set-aside topics`.")


def empty_scopes(knowledge: KnowledgeBase, folder: str, records: Sequence[Document]) -> list[Note]:
    """Return the notes on records in force whose `applies_to` names something other than files."""
    scoped = [record for record in records if record.items("applies_to") and knowledge.is_in_force(record.path)]
    if not scoped:
        return []
    tree = knowledge.project.tree
    files = FileIndex(tree.files)

    def matches_a_file(glob: str) -> bool:
        try:
            return glob.startswith("!") or files.has_match(glob) or tree.may_match_unlisted(glob)
        except TooManyAlternatives:
            return False

    paths = [record.path for record in scoped if not all(map(matches_a_file, record.items("applies_to")))]
    advice = "Write globs there, or if it names components, run this again with `--set-aside applies_to`."
    messages = dict.fromkeys(paths, f"Part of its `applies_to` matches no file. {advice}")
    return once_for_all(folder, messages, several=f"have an `applies_to` that matches no file. {advice}")


def tools_without_front_matter(project: Project, folder: str) -> Iterator[Note]:
    """Yield a note for each tool of the project that takes front matter for text."""
    tree = project.tree
    if folder == "doc/adr" or tree.is_file(".adr-dir"):
        problem = "adr-tools takes a record's first line for its title, and that line now opens the front matter."
        yield Note(folder or ".", f"{problem} If you use it, `sayso new` and `sayso supersede` take its place.")
    for book in {"book.toml", child(parent(folder), "book.toml")}:
        if tree.is_file(book):
            yield Note(book, "mdBook shows front matter as text: see that a preprocessor removes it.")


def defects(knowledge: KnowledgeBase, paths: set[str], shift: LineShift) -> Iterator[Note]:
    """Yield a note for each part of a readable record that does not parse."""
    pages = knowledge.project.pages
    for path in paths & pages.remarkable.keys():
        if knowledge.roles[path] is Role.UNKNOWN:
            continue  # it has a note already
        for defect in pages[path].defects:
            yield Note(path, f"Line {shift(path, defect.line)}: {defect.message}")


def repeated_numbers(knowledge: KnowledgeBase, folder: str, paths: set[str]) -> list[Note]:
    """Return the notes on decisions whose number is taken. A translation or a new version may share it."""
    decisions = [path for path in sorted(paths) if knowledge.roles[path] is not Role.REFERENCE]
    messages = {}
    for first, *others in shared_numbers(decisions).values():
        for path in others:
            messages[path] = f"It has the same number as {first}: give one of them a free number, with `sayso mv`."
    return once_for_all(folder, messages, several="have the number of another: give them free ones, with `sayso mv`.")
