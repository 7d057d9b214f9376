"""Naming what a move breaks in spite of its repairs, by comparing the project with a rehearsal of the move."""

from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from sayso.base.paths import is_within, parent, relative
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.knowledge.base import KnowledgeBase, governed_folders
from sayso.documents.links.references import ProjectLinks
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.verdicts import LinkAddress, LinkProblem, Reference, UncheckedReason

_PAGE_ENDINGS = (".md", ".mdx", ".html", "/index.md", "/index.mdx", "/_index.md", "/README.md")
_CONSEQUENCES = {
    LinkProblem.UNPUBLISHED: "leads to something that is not on this page's site",
    LinkProblem.NO_ANCHOR: "names an anchor that the page lacks under its new renderer",
    LinkProblem.UNDEFINED: "has no definition",
}


def damaged_links(
    project: Project, references: Sequence[Reference], moved: Project, relocation: Relocation
) -> Iterator[Note]:
    """Yield a note for each link that breaks, and for each that stops leading where it led."""

    def place_after_move(reference: Reference) -> tuple[str, int]:
        file = relocation.apply(reference.file)
        line = reference.link.line
        if file in moved.pages and reference.file in project.pages:
            body_line = project.pages[reference.file].body_line
            if line >= body_line:  # the front matter may have gained or lost lines
                line += moved.pages[file].body_line - body_line
        return file, line

    known_faults = Counter(place_after_move(reference) for reference in references if reference.verdict.problem)
    arrivals: Counter[tuple[str, int, str | None]] = Counter()
    named_places = set()
    for _, file, link, verdict in ProjectLinks(moved):
        arrivals[file, link.line, verdict.target] += 1
        if not verdict.problem:
            continue
        known_faults[file, link.line] -= 1
        if known_faults[file, link.line] < 0 and link.kind != "subscript":
            named_places.add((file, link.line))
            consequence = _CONSEQUENCES.get(verdict.problem, "leads to nothing")
            yield Note(file, f"Line {link.line}: after the move, `{link.target}` {consequence}.")

    for reference in references:
        if not reference.verdict.sound or reference.verdict.target is None:
            continue
        file, line = place_after_move(reference)
        target = relocation.apply(reference.verdict.target)
        arrivals[file, line, target] -= 1
        if arrivals[file, line, target] < 0 and (file, line) not in named_places:
            message = f"Line {line}: after the move, `{reference.link.target}` no longer leads to {target or '.'}."
            yield Note(file, message)


def doubtful_routes(project: Project, references: Sequence[Reference], relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each link that only a site's generator can follow, if it seems to name what moves."""
    for page, file, link, verdict in references:
        if verdict.unchecked is not UncheckedReason.ROUTE or file != page:
            continue
        site_folder = project.renderers.of(page).folder
        if relocation.affects(site_folder):
            continue
        target = _likely_file(project, page, link.target, site_folder)
        if target is None:
            continue
        moved_page = relocation.apply(page)
        moved_target = relocation.apply(target)
        if link.target.startswith("/"):
            is_in_doubt = moved_target != target
        else:
            is_in_doubt = relative(moved_target, parent(moved_page)) != relative(target, parent(page))
        if is_in_doubt:
            message = f"Line {link.line}: `{link.target}` seems to name {moved_target}. Give it that page's new URL."
            yield Note(moved_page, message)


def _likely_file(project: Project, page: str, address: str, site_folder: str) -> str | None:
    """Return the file that most generators would serve at an address."""
    path = unquote(LinkAddress.of(address).path)
    starts = [site_folder] if path.startswith("/") else [parent(page), page]
    for start in starts:
        place = project.tree.join(start, path.strip("/").removesuffix(".html"))
        if place is None:
            continue
        pages = [place + ending for ending in _PAGE_ENDINGS]
        for file in (place, *pages):
            if project.tree.is_file(file):
                return file
    return None


def damaged_symlinks(project: Project, moved: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each symlink that stops leading where it led."""
    for symlink in project.tree.symlinks:
        entry = project.tree.find(symlink)
        moved_symlink = relocation.apply(symlink)
        expected = entry._replace(path=relocation.apply(entry.path))
        leaves_from_elsewhere = entry.kind is EntryKind.OUTSIDE and moved_symlink.count("/") != symlink.count("/")
        if moved.tree.find(moved_symlink) != expected or leaves_from_elsewhere:
            yield Note(moved_symlink, "This symlink must be made again.")


def damaged_knowledge(knowledge: KnowledgeBase, moved: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each document that loses a successor, a predecessor or its rules, or now needs a role."""
    moved_knowledge = KnowledgeBase(moved)
    known = {(relocation.apply(path), claim.reference) for path, claim, _ in knowledge.succession.unresolved}
    for path, claim, _ in moved_knowledge.succession.unresolved:
        if (path, claim.reference) not in known:
            yield Note(path, f"Line {claim.line}: after the move, `{claim.reference}` names no single document.")

    folders = governed_folders(knowledge.project)
    moved_folders = [relocation.apply(folder) for folder in folders]
    for path, document in knowledge.documents.items():
        moved_path = relocation.apply(path)
        was_governed = any(is_within(path, folder) for folder in folders)
        is_governed = any(is_within(moved_path, folder) for folder in moved_folders)
        if is_governed and not was_governed and not document.declared_role:
            yield Note(moved_path, "It is now in a governed folder: add `role`.")
