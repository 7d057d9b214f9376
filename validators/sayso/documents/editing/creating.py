"""New documents, and a new knowledge base. Nothing that exists is overwritten."""

import os
from collections import Counter
from collections.abc import Sequence

from sayso.base import config
from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import child, is_markdown, is_within, parent, stem
from sayso.base.wording import did_you_mean
from sayso.documents.editing import detect_checks as proposing
from sayso.documents.editing import templates
from sayso.documents.editing.front_matter import Value, yaml_of
from sayso.documents.editing.outcome import Note, Outcome, conclude
from sayso.documents.editing.transaction import Change
from sayso.documents.knowledge.base import DEFAULT_FOLDER, Knowledge, governed_folders
from sayso.documents.knowledge.lookup import number_of
from sayso.documents.knowledge.vocabulary import Role, fold, items_of, slug
from sayso.project.project import Project


def init(project: Project, *, owner: str = "maintainers", site: bool = False, dry_run: bool = False) -> Outcome:
    knowledge, change = Knowledge(project), Change(project)
    folder = home_folder(project)
    proposed = [f'{name} = "{run}"' for name, run in proposing.checks(project).items()]
    checks = "\n".join(["", "[checks]  # what `sayso verify` runs", *proposed, ""]) * bool(proposed)
    files = {config.FILE_NAME: (templates.STARTER_CONFIG.format(folder=folder) + checks).encode()}
    if site and not folder:
        raise UsageError("usage", "MkDocs cannot publish the root of a project.", "Move the documents into a folder.")
    if site and not project.tree.is_file("mkdocs.yaml"):
        files["mkdocs.yml"] = templates.STARTER_SITE.format(folder=yaml_of(folder)).encode()
    present = [document for path, document in knowledge.documents.items() if is_within(path, folder)]
    if not any(document.declared in (Role.CANONICAL, Role.OWNER) for document in present):
        name = _file_stem(owner)
        keys: dict[str, Value] = {"owner": name, "topics": ["knowledge-base"]}
        decision = templates.document(Role.CANONICAL, "One source for each topic", keys, templates.STARTER_DECISION)
        files[child(folder, f"owners/{name}.md")] = templates.document(Role.OWNER, owner[0].upper() + owner[1:], {})
        if not present:
            files[child(folder, "decisions/0001-one-source-for-each-topic.md")] = decision
            files[child(folder, "index.md")] = templates.document(
                Role.REFERENCE, "Knowledge base", {}, templates.STARTER_INDEX
            )
    for path, content in files.items():
        if not os.path.lexists(project.root / path):
            change.write(path, content)
    lacking = any(not document.declared and not knowledge.skill_of(document.path) for document in present)
    notes = [Note(folder, f"Some documents here have no role: run `sayso adopt {folder or '.'}`.")] * lacking
    if proposed and config.FILE_NAME not in change.paths and not project.config.checks:
        notes.append(
            Note(config.FILE_NAME, f"It declares no checks. Under `[checks]`, consider: {'; '.join(proposed)}")
        )
    if site and "mkdocs.yml" not in change.paths and "sayso" not in project.text_or_nothing("mkdocs.yml"):
        notes.append(Note("mkdocs.yml", "It exists: add `sayso` to its `plugins`."))
    return conclude(change, notes, dry_run=dry_run)


def new(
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
) -> Outcome:
    """`name` is a title, or the path of a Markdown file."""
    knowledge = Knowledge(project)
    if is_markdown(name):
        path, title = (
            project.path_of(name),
            slug(stem(name).replace("-", " ")).replace("-", " ").capitalize() or stem(name),
        )
    else:
        path, title = _place(knowledge, role, kind, _file_stem(name)), name
    if os.path.lexists(project.root / path):
        raise SaysoError("exists", f"{path} already exists.", "Edit it, or choose another name.")

    if role is Role.OWNER:
        if taken := knowledge.owners.get(fold(stem(path))):
            raise SaysoError("exists", f"{taken[0].path} is already the owner `{stem(path)}`.", "Choose another name.")
        keys: dict[str, Value] = {"contact": contact, "parent": owner and _owner(knowledge, owner)}
    else:
        is_decision = role is Role.CANONICAL or (role is Role.DRAFT and not kind)
        topics = [topic for given in topics for topic in items_of(given)] or [slug(title)] * is_decision
        for topic in topics if role is Role.CANONICAL else ():
            if sources := knowledge.sources.get(fold(topic)):
                fix = "Edit that document, or write a draft and then run `sayso supersede`."
                raise SaysoError("topic-taken", f"{sources[0]} is already the source for `{topic}`.", fix)
        if owner or len(knowledge.owners) == 1 or (role is Role.CANONICAL and not knowledge.owner_of(path)):
            owner = _owner(knowledge, owner)
        keys = {"kind": kind, "owner": owner, "topics": topics, "applies_to": list(applies_to)}
    change = Change(project)
    content = templates.document(role, title, keys, body or templates.KINDS.get(kind))
    change.write(path, content.replace(b"kind: report\n", b"kind: report\ncomplete: false\n", 1))
    return conclude(change, dry_run=dry_run)


def home_folder(project: Project) -> str:
    return next(iter(governed_folders(project)), DEFAULT_FOLDER)


def owners_folder(knowledge: Knowledge, otherwise: str) -> str:
    """Where the other owners are."""
    beside = (parent(found[0].path) for found in knowledge.owners.values() if found[0].path in knowledge.governed)
    return next(beside, child(otherwise, "owners"))


def _file_stem(title: str) -> str:
    if not (name := slug(title)):
        raise UsageError(
            "usage", f"No file can be named after {title!r}.", "Give a name with a letter or a digit in it."
        )
    return name


def _place(knowledge: Knowledge, role: Role, kind: str, name: str) -> str:
    """A decision joins the longest numbered series, if there is one."""
    home = home_folder(knowledge.project)
    if role is Role.OWNER:
        return child(owners_folder(knowledge, home), f"{name}.md")
    if kind:
        return child(home, f"{kind}s/{name}.md")
    numbers = [number for path in knowledge.governed if (number := number_of(path))]
    if role is Role.REFERENCE or not numbers:
        return child(home, f"{name}.md")
    [((series, prefix), _)] = Counter(number[:2] for number in numbers).most_common(1)
    following = 1 + max(number.value for number in numbers if number[:2] == (series, prefix))
    return child(series, f"{prefix}{'-' * bool(prefix)}{following:04}-{name}.md")


def _owner(knowledge: Knowledge, name: str) -> str:
    known = [found[0].id for found in knowledge.owners.values()]
    if not name and len(known) == 1:
        return known[0]
    if fold(name) not in knowledge.owners:
        fix = (
            f"Pass --owner with one of: {', '.join(known[:12])}."
            if known
            else "Add one: `sayso new --role owner NAME`."
        )
        message = f"There is no owner `{name}`." if name else "A canonical document needs an owner."
        raise UsageError("unknown-owner", message, did_you_mean(name, known, fix))
    return knowledge.owner_named(name).id
