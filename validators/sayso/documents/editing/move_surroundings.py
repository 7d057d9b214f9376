"""Naming what a move breaks in files that Sayso leaves alone: settings, ignore rules and other projects."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from sayso.base import config
from sayso.base.errors import SaysoError
from sayso.base.paths import child, is_markdown, parent, relative
from sayso.documents import suppressions
from sayso.documents.editing.move_limits import would_be_ignored
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.transaction import Transaction
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.links.references import ProjectLinks
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.verdicts import LinkAddress

_SETTINGS_FILE = re.compile(
    r"""
    \.(?:ya?ml|toml|json|ini|cfg|sh|gradle)$
    | (?:^|/)(?:Dockerfile|Makefile|justfile|\.\w+ignore|\.gitattributes|\.pages|docusaurus\.config\.\w+|sidebars\.\w+)$
    """,
    re.VERBOSE,
)


def settings_to_review(knowledge: KnowledgeBase, transaction: Transaction, relocation: Relocation) -> Iterator[Note]:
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
            yield _change_note(relocation.apply(file), relocation)


def _change_note(file: str, spelling: Relocation) -> Note:
    return Note(file, f"It refers to `{spelling.old}`: change that to `{spelling.new}` where it should follow.")


def _names_path(text: str, path: str, *, bare_word_counts: bool) -> bool:
    """Return whether a settings file names a path, other than as a key or as a part of a longer name."""
    ending = r"(?![\w.-]| *=)"
    is_bare_word = "/" not in path and "." not in path
    if is_bare_word and not bare_word_counts:
        ending = "/"  # in other tools' settings, a bare word is too often something else
    return bool(re.search(rf"(?<![\w.-]){re.escape(path)}{ending}", text))


def _names_path_from_start(text: str, path: str) -> bool:
    """Return whether a value in a settings file is this path, or starts with it."""
    return bool(re.search(rf"""(?<![^\s"'\[,])(?:\./)?{re.escape(path)}(?![^\s"'\],/#:])""", text))


def changes_in_ignoring(project: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each file in a moved folder that git starts or stops ignoring."""
    tree = project.tree
    was_ignored = {}
    with_own_rules: set[str] = set()  # git cannot be asked about rules that are not in their new place yet
    for folder in filter(relocation.affects, tree.folders):
        listing = tree.listing(folder)
        if ".gitignore" in listing or parent(folder) in with_own_rules:
            with_own_rules.add(folder)
            continue
        for name, kind in listing.items():
            path = child(folder, name)
            if kind is EntryKind.IGNORED and (project.root / path).is_dir():
                path += "/"
            if kind is not EntryKind.FOLDER:
                was_ignored[path] = kind is EntryKind.IGNORED

    ignored = would_be_ignored(tree, [*was_ignored, *map(relocation.apply, was_ignored)])
    for path in was_ignored:
        moved_path = relocation.apply(path)
        if moved_path in ignored and not was_ignored[path]:
            yield Note(moved_path, "Git ignores it in its new place: add it with `git add --force`.")
        elif path in ignored and was_ignored[path] and moved_path not in ignored:
            yield Note(moved_path, "Git no longer ignores it: change the rule before you commit.")


def references_in_other_projects(project: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each reference that the move breaks in the projects around and within this one."""
    tree = project.tree
    top = tree.repository or project.root
    move_from_top = Relocation(old=tree.to_top(relocation.old), new=tree.to_top(relocation.new))
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            other = project if top / folder == project.root else Project.rooted_at(top / folder)
            pending += [child(folder, nested) for nested in _nested_projects(other)]
            notes = [] if other is project else list(_references_in(other, folder, move_from_top))
        except SaysoError as error:
            notes = [Note(folder, f"This project cannot be read, so its links were not looked at. {error.message}")]
        for note in notes:
            yield note._replace(path=relocation.apply(tree.from_top(note.path)))


def _followed(page: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(parent(page), path)).lstrip("/")


def _nested_projects(project: Project) -> Iterator[str]:
    tree = project.tree
    for folder in tree.folders:
        for name, kind in tree.listing(folder).items():
            path = child(folder, name)
            if kind is EntryKind.FOLDER and config.FILE_NAME in tree.listing(path) and ".git" not in tree.listing(path):
                yield path


def _references_in(other: Project, folder: str, relocation: Relocation) -> Iterator[Note]:
    """Yield the notes for the project in `folder`. All paths are from the top of the repository."""
    for _, file, link, _ in ProjectLinks(other):
        path = unquote(LinkAddress.of(link.target).path)
        page = child(folder, file)
        if not path or link.kind in ("wiki", "undefined") or not is_markdown(file):
            continue
        moved_target = relocation.apply(_followed(page, path))
        if _followed(relocation.apply(page), path) != moved_target:
            yield Note(page, f"Line {link.line} should now link to {moved_target}. It is in another project.")

    settings_file = child(folder, config.FILE_NAME)
    settings = other.text_or_nothing(config.FILE_NAME)
    spelling = Relocation(old=relative(relocation.old, folder), new=relative(relocation.new, folder))
    if not relocation.affects(folder):
        if _names_path_from_start(settings, spelling.old):
            yield _change_note(settings_file, spelling)
    elif "../" in settings and parent(relocation.old) != parent(relocation.new):
        yield Note(settings_file, "It names paths outside its project, which has moved.")
