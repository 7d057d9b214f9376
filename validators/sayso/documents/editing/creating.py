"""Creating new documents, and a new knowledge base. Nothing that exists is overwritten."""

import os
from collections import Counter
from collections.abc import Sequence

from sayso.base import config
from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import child, is_markdown, is_within, parent, stem
from sayso.base.wording import did_you_mean
from sayso.documents.editing import templates
from sayso.documents.editing.contacts import handle_named
from sayso.documents.editing.detect_checks import detect_checks
from sayso.documents.editing.front_matter import Value
from sayso.documents.editing.outcome import EditOutcome, Note, commit_and_report
from sayso.documents.editing.publishing import SITE_FILES, notes_on_site, starter_site
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import DEFAULT_FOLDER, KnowledgeBase, governed_folders
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import SeriesNumber, number_of
from sayso.documents.knowledge.vocabulary import Role, fold, items_of, slug
from sayso.project.project import Project

_MOST_OWNERS_IN_ERROR = 12


def init(
    project: Project, *, owner: str = "maintainers", contact: str = "", site: bool = False, dry_run: bool = False
) -> EditOutcome:
    """Create what a knowledge base still lacks: the settings, an owner, a first decision, and with `site` a site."""
    knowledge = KnowledgeBase(project)
    folder = _home_folder(project)
    check_lines = [f'{name} = "{command}"' for name, command in detect_checks(project).items()]
    if site and not folder:
        raise UsageError("usage", "MkDocs cannot publish the root of a project.", "Move the documents into a folder.")

    files = {config.FILE_NAME: _starter_settings(folder, check_lines)}
    if site and not any(map(project.tree.is_file, SITE_FILES)):
        files[SITE_FILES[0]] = starter_site(project, folder, governed_folders(project))
    existing = [document for path, document in knowledge.documents.items() if is_within(path, folder)]
    notes = []
    without_contact = []
    if not any(document.declared_role in (Role.CANONICAL, Role.OWNER) for document in existing):
        contact = contact.strip() or _contact_of_first_owner(knowledge, folder, owner)
        files.update(_starter_documents(folder, owner, contact, is_empty=not existing))
        if not contact:
            without_contact.append(_first_owner_path(folder, owner))
    elif contact:
        notes.append(Note(folder or ".", "--contact was not used, since no owner was made: add `contact` to yours."))

    transaction = Transaction(project)
    for path, content in files.items():
        if not os.path.lexists(project.root / path):
            transaction.write(path, content)

    notes += _notes_on_missing_roles(knowledge, folder, existing)
    if check_lines and config.FILE_NAME not in transaction.paths and not project.config.checks:
        advice = f"It declares no checks. Under `[checks]`, consider: {'; '.join(check_lines)}"
        notes.append(Note(config.FILE_NAME, advice))
    if site:
        notes += notes_on_site(project, governed_folders(project) or [folder], is_wanted=True)
    return commit_and_report(transaction, notes, dry_run=dry_run)._replace(without_contact=without_contact)


def _notes_on_missing_roles(knowledge: KnowledgeBase, folder: str, documents: Sequence[Document]) -> list[Note]:
    """Return the advice on documents without a role. It names `sayso adopt` unless that has done all that it can."""
    documents = [document for document in documents if not knowledge.skill_of(document.path)]
    without_role = [document for document in documents if not document.declared_role]
    if not without_role:
        return []
    is_adopted = any(document.declared_role and document.stage for document in documents)
    if is_adopted and not any(document.stage for document in without_role):
        return [Note(folder, "Some documents here have no role, and no status that implies one: add `role` to each.")]
    return [Note(folder, f"Some documents here have no role: run `sayso adopt {folder or '.'}`.")]


def _starter_settings(folder: str, check_lines: list[str]) -> bytes:
    text = templates.STARTER_CONFIG.format(folder=folder)
    if check_lines:
        text += "\n[checks]  # what `sayso verify` runs\n"
        text += "\n".join(check_lines) + "\n"
    return text.encode()


def _first_owner_path(folder: str, owner: str) -> str:
    return child(folder, f"owners/{_file_stem(owner)}.md")


def _contact_of_first_owner(knowledge: KnowledgeBase, folder: str, owner: str) -> str:
    """Return the handle in CODEOWNERS that has the owner's name, or else those that own the folder."""
    handles = knowledge.codeowners.of(_first_owner_path(folder, owner))
    return handle_named(knowledge, owner) or " ".join(handles)


def _starter_documents(folder: str, owner: str, contact: str, *, is_empty: bool) -> dict[str, bytes]:
    """Return the first owner of a folder, and a decision and an index too for an empty one."""
    owner_id = _file_stem(owner)
    owner_title = owner[0].upper() + owner[1:]
    owner_page = templates.render_document(Role.OWNER, owner_title, keys={"contact": contact})
    files = {_first_owner_path(folder, owner): owner_page}
    if not is_empty:
        return files

    files[child(folder, "decisions/0001-one-source-for-each-topic.md")] = templates.render_document(
        Role.CANONICAL,
        "One source for each topic",
        keys={"owner": owner_id, "topics": ["knowledge-base"]},
        body=templates.STARTER_DECISION,
    )
    files[child(folder, "index.md")] = templates.render_document(
        Role.REFERENCE, "Knowledge base", keys={}, body=templates.STARTER_INDEX
    )
    return files


def create_document(
    project: Project,
    name: str,
    role: Role,
    *,
    owner: str = "",
    topics: Sequence[str] = (),
    applies_to: Sequence[str] = (),
    contact: str = "",
    kind: str = "",
    body: str | None = None,
    dry_run: bool = False,
) -> EditOutcome:
    """Create one document. `name` is its title, or the path of a Markdown file."""
    knowledge = KnowledgeBase(project)
    if is_markdown(name):
        path = project.path_of(name)
        title = _title_from_file_name(name)
    else:
        path = _path_for(knowledge, _file_stem(name), role=role, kind=kind)
        title = name
    if os.path.lexists(project.root / path):
        raise SaysoError("exists", f"{path} already exists.", "Edit it, or choose another name.")

    without_contact = []
    if role is Role.OWNER:
        contact = contact.strip() or handle_named(knowledge, stem(path))
        keys = _owner_keys(knowledge, stem(path), contact=contact, parent_name=owner)
        if not contact and not knowledge.owner_named(owner).contact:
            without_contact.append(path)
    else:
        topics = _topics_for(title, given=topics, role=role, kind=kind)
        if role is Role.CANONICAL:
            _refuse_taken_topics(knowledge, topics)
        if owner or _needs_owner_key(knowledge, path, role):
            owner = _resolve_owner(knowledge, owner)
        keys = {"kind": kind, "owner": owner, "topics": topics, "applies_to": list(applies_to)}

    content = templates.render_document(role, title, keys, body or templates.BODIES_BY_KIND.get(kind))
    # A report starts out incomplete. The template would leave out a key whose value is false.
    content = content.replace(b"kind: report\n", b"kind: report\ncomplete: false\n", 1)
    transaction = Transaction(project)
    transaction.write(path, content)
    return commit_and_report(transaction, dry_run=dry_run)._replace(without_contact=without_contact)


def owners_folder(knowledge: KnowledgeBase, default_parent: str) -> str:
    """Return the folder that holds the governed owners, or if there are none, `owners` in `default_parent`."""
    for documents in knowledge.owners.values():
        path = documents[0].path
        if path in knowledge.governed:
            return parent(path)
    return child(default_parent, "owners")


def _home_folder(project: Project) -> str:
    """Return the folder that new documents go to."""
    folders = governed_folders(project)
    return folders[0] if folders else DEFAULT_FOLDER


def _file_stem(title: str) -> str:
    name = slug(title)
    if not name:
        fix = "Give a name with a letter or a digit in it."
        raise UsageError("usage", f"No file can be named after {title!r}.", fix)
    return name


def _title_from_file_name(path: str) -> str:
    """Return "Retry policy" for `0007-retry-policy.md`."""
    name = stem(path)
    unnumbered = slug(name.replace("-", " "))
    return unnumbered.replace("-", " ").capitalize() or name


def _path_for(knowledge: KnowledgeBase, name: str, *, role: Role, kind: str) -> str:
    """Return where a new document goes. A decision joins the longest numbered series, if there is one."""
    home = _home_folder(knowledge.project)
    if role is Role.OWNER:
        return child(owners_folder(knowledge, home), f"{name}.md")
    if kind:
        return child(home, f"{kind}s/{name}.md")

    number = _next_number(knowledge)
    if role is Role.REFERENCE or number is None:
        return child(home, f"{name}.md")
    file_name = f"{number.value:04}-{name}.md"
    if number.prefix:
        file_name = f"{number.prefix}-{file_name}"
    return child(number.series, file_name)


def _next_number(knowledge: KnowledgeBase) -> SeriesNumber | None:
    """Return the number that continues the longest series of governed documents."""
    numbers = [number for number in map(number_of, knowledge.governed) if number]
    if not numbers:
        return None
    lengths = Counter((number.series, number.prefix) for number in numbers)
    series, prefix = max(lengths, key=lambda key: lengths[key])
    highest = max(number.value for number in numbers if number.series == series and number.prefix == prefix)
    return SeriesNumber(series=series, prefix=prefix, value=highest + 1)


def _owner_keys(knowledge: KnowledgeBase, owner_id: str, *, contact: str, parent_name: str) -> dict[str, Value]:
    """Return the front matter of a new owner, whose id must be free."""
    namesakes = knowledge.owners.get(fold(owner_id))
    if namesakes:
        raise SaysoError("exists", f"{namesakes[0].path} is already the owner `{owner_id}`.", "Choose another name.")
    keys = {"contact": contact}
    if parent_name:
        keys["parent"] = _resolve_owner(knowledge, parent_name)
    return keys


def _topics_for(title: str, *, given: Sequence[str], role: Role, kind: str) -> list[str]:
    """Return the given topics. A decision that is given none gets one from its title."""
    topics = []
    for text in given:
        topics += items_of(text)
    is_decision = role is Role.CANONICAL or (role is Role.DRAFT and not kind)
    if is_decision and not topics:
        return [slug(title)]
    return topics


def _refuse_taken_topics(knowledge: KnowledgeBase, topics: Sequence[str]) -> None:
    for topic in topics:
        sources = knowledge.sources.get(fold(topic))
        if sources:
            fix = "Edit that document, or write a draft and then run `sayso supersede`."
            raise SaysoError("topic-taken", f"{sources[0]} is already the source for `{topic}`.", fix)


def _needs_owner_key(knowledge: KnowledgeBase, path: str, role: Role) -> bool:
    """Return whether a new document names an owner even when none was given."""
    if len(knowledge.owners) == 1:
        return True
    return role is Role.CANONICAL and knowledge.owner_of(path) is None


def _resolve_owner(knowledge: KnowledgeBase, name: str) -> str:
    """Return the id of the owner with this name. Without a name, return that of the only owner."""
    known_ids = [documents[0].id for documents in knowledge.owners.values()]
    if not name and len(known_ids) == 1:
        return known_ids[0]
    if fold(name) in knowledge.owners:
        return knowledge.owner_named(name).id

    message = f"There is no owner `{name}`." if name else "A canonical document needs an owner."
    if known_ids:
        fix = f"Pass --owner with one of: {', '.join(known_ids[:_MOST_OWNERS_IN_ERROR])}."
    else:
        fix = "Add one: `sayso new --role owner NAME`."
    raise UsageError("unknown-owner", message, did_you_mean(name, known_ids, fix))
