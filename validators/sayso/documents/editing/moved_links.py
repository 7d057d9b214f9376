"""Repairing the links, and the paths in agents' instructions, that a move would break."""

import re
from collections.abc import Iterator

from sayso.base.findings import Edit
from sayso.base.paths import parent, relative
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.transaction import Transaction
from sayso.documents.instructions.mentions import PathMention, find_mentions
from sayso.documents.links import rewriting
from sayso.documents.links.references import ProjectLinks
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.mkdocs import renderer as mkdocs
from sayso.renderers.verdicts import LinkProblem, LinkStyle, Reference


def link_edits(project: Project, relocation: Relocation) -> tuple[list[Edit], list[Note]]:
    """Return the edits that keep links pointing at their targets, and a note for each link that cannot be edited."""
    links = ProjectLinks(project)
    edits = []
    notes = []
    for reference in links:
        written = _link_after_move(project, links, reference, relocation)
        if written is None or written == reference.link.written:
            continue
        edit = None
        if reference.file not in project.tree.symlinks:
            edit = rewriting.target_edit(reference, written)
        if edit:
            edits.append(edit)
        else:
            notes.append(Note(reference.file, f"Line {reference.link.line} should now link to `{written}`."))
    return edits, notes


def _link_after_move(project: Project, links: ProjectLinks, reference: Reference, relocation: Relocation) -> str | None:
    """Return how a link's target must be written after the move, or None if the link is to be left alone."""
    page, file, link, verdict = reference
    site = links.sites.of(page)
    target = verdict.target
    if target is None or not site.split(link).path:
        return None
    is_template = verdict.unchecked and not project.tree.is_file(target) and "{" in link.target
    if is_template:
        return None
    if link.kind == "subscript" and verdict.problem:
        return None
    if link.kind == "include" and site.renderer.name == mkdocs.NAME:
        return _snippet_after_move(link.written, target, relocation)

    moved_page = relocation.apply(page)
    if file.endswith((".yml", ".yaml")):
        moved_page = page
    moved_target = relocation.apply(target)
    if verdict.problem is LinkProblem.MISSING and not relocation.affects(page):
        moved_target = target

    if moved_target == target and (moved_page == page or not _depends_on_page(reference)):
        return None
    keeps_relative_path = relative(target, parent(page)) == relative(moved_target, parent(moved_page))
    if verdict.style is LinkStyle.RELATIVE and keeps_relative_path:
        return None
    return rewriting.retargeted(site, reference, moved_target, moved_page)


def _depends_on_page(reference: Reference) -> bool:
    """Return whether a link is written from where its page is."""
    style = reference.verdict.style
    if style is LinkStyle.ROUTE:
        return not reference.link.target.startswith("/")
    return style is LinkStyle.RELATIVE


def _snippet_after_move(written: str, target: str, relocation: Relocation) -> str | None:
    """Return the new path of a MkDocs snippet, which starts at a base folder wherever its page is."""
    path, colon, selection = written.removeprefix("./").partition(":")
    moved_target = relocation.apply(target)
    if moved_target == target or not target.endswith(path):
        return None
    base_folder = target.removesuffix(path).rstrip("/")
    return relative(moved_target, base_folder) + colon + selection


def mention_edits(project: Project, transaction: Transaction, relocation: Relocation) -> Iterator[Edit]:
    """Yield the edits to the imports and quoted paths in agents' instructions."""
    for mention in find_mentions(project):
        path = _mention_after_move(mention, relocation)
        if path is None or project.tree.find(mention.target).kind is EntryKind.MISSING:
            continue
        old, new = _old_and_new_markup(mention, path)
        line = transaction.read(mention.file).lines()[mention.line - 1]
        for match in re.finditer(re.escape(old), line):
            yield Edit(path=mention.file, line=mention.line, column=match.start() + 1, old=old, new=new)


def _mention_after_move(mention: PathMention, relocation: Relocation) -> str | None:
    """Return the path that a mention must have after the move, or None if it stays right."""
    old_path = mention.target
    new_path = relocation.apply(mention.target)
    is_from_root = not mention.is_import and mention.target == mention.written.removeprefix("./").rstrip("/")
    if not is_from_root:
        old_path = relative(old_path, parent(mention.file))
        new_path = relative(new_path, parent(relocation.apply(mention.file)))
    if new_path == old_path:
        return None
    return new_path


def _old_and_new_markup(mention: PathMention, new_path: str) -> tuple[str, str]:
    if mention.is_import:
        escaped = new_path.replace(" ", "\\ ")
        return f"@{mention.written}", f"@{escaped}"
    if mention.written.endswith("/"):
        new_path += "/"
    return f"`{mention.written}`", f"`{new_path}`"
