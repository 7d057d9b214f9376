"""Repairing the links, and the paths in agents' instructions, that a move would break."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from sayso.base.findings import Edit
from sayso.base.paths import basename, parent, relative
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.transaction import Transaction
from sayso.documents.instructions.imports import imports_in_prose
from sayso.documents.instructions.mentions import PathMention, find_mentions
from sayso.documents.links import rewriting, yaml_scalars
from sayso.documents.links.references import ProjectLinks
from sayso.filetree import EntryKind
from sayso.project.project import Project
from sayso.renderers.routes import REDIRECTED
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkProblem, LinkStyle, Reference, Unspellable

_NAMES_OF_KINDS = {"wiki": "A wikilink", "nav": "A navigation entry"}


def link_edits(
    links: ProjectLinks, references: Sequence[Reference], moved_links: ProjectLinks, relocation: Relocation
) -> list[Edit]:
    """Return the edits that keep links pointing at their targets. A link that no edit can save is left alone.

    `moved_links` are those of the project as the move would leave it without any edit.
    """
    project = links.project
    scalars = yaml_scalars.Scalars(project)
    # A link in a snippet has a reference for each page that shows it.
    references_by_place = defaultdict(list)
    for reference in (*references, *_revealed_references(links, relocation)):
        link = reference.link
        if reference.file not in project.tree.symlinks:
            references_by_place[reference.file, link.target_line, link.target_column, link.written].append(reference)

    edits = []
    for readings in references_by_place.values():
        written = _agreed_spelling(links, moved_links, readings, relocation)
        if written is None or written == readings[0].link.written:
            continue
        for reference in scalars.occurrences(readings[0]):
            edit = rewriting.target_edit(reference, written)
            if edit:
                edits.append(edit)
    return edits


def _revealed_references(links: ProjectLinks, relocation: Relocation) -> Iterator[Reference]:
    """Yield the links that only a page's new renderer sees, such as those in an indented admonition."""
    project = links.project
    for page, renderer in project.documents.items():
        if not relocation.affects(page) or relocation.affects(renderer.folder):
            continue
        new_renderer = project.renderers.of(relocation.apply(page))
        if new_renderer.dialect == renderer.dialect:
            continue
        seen = {(link.target_line, link.target_column) for link in project.page(page).links}
        for link in project.page_as(page, new_renderer).links:
            if link.kind not in ("wiki", "undefined") and (link.target_line, link.target_column) not in seen:
                yield Reference(page=page, file=page, link=link, verdict=links.sites.of(page).judge(page, link))


def _agreed_spelling(
    links: ProjectLinks, moved_links: ProjectLinks, readings: list[Reference], relocation: Relocation
) -> str | None:
    """Return the new target of a link, unless the pages on which it holds would need different ones."""
    holding = [reference for reference in readings if not reference.verdict.problem]
    spellings = {_link_after_move(links, moved_links, reference, relocation) for reference in holding or readings}
    if len(spellings) > 1:
        return None
    return spellings.pop()


def _link_after_move(
    links: ProjectLinks, moved_links: ProjectLinks, reference: Reference, relocation: Relocation
) -> str | None:
    """Return how a link's target must be written after the move, or None if the link is to be left alone."""
    reference = reference.where_written()
    page, file, link, verdict = reference
    site = links.sites.of(page)
    target = verdict.target
    is_in_navigation = link.kind == "nav"
    if target is None or not any(map(relocation.affects, (page, file, target))):
        return None
    if link.kind == "include":
        try:
            return site.spell_include(reference, relocation.apply)
        except Unspellable as refusal:
            raise relocation.unspellable(str(refusal), file) from refusal
    if link.kind == "label":
        return None
    is_template = verdict.unchecked and not site.tree.is_file(target) and "{" in link.target
    if is_template or not (is_in_navigation or site.split(link).path):
        return None
    if link.kind == "subscript" and verdict.problem:
        return None

    site_moves = relocation.affects(site.renderer.folder)
    if site_moves and relocation.affects(target):
        return None
    moved_page = relocation.apply(page)
    if is_in_navigation and not relocation.affects(parent(page)):
        moved_page = page
    moved_target = relocation.apply(target)
    if verdict.problem is LinkProblem.MISSING and moved_page == page:
        return None

    new_site = site if site_moves else links.sites.of(moved_page)
    if new_site is not site and link.kind != "wiki" and verdict.sound:
        return _spelling_for_new_site(new_site, reference, moved_target, moved_page)
    if site.rehearses_moves and not site_moves and not verdict.problem:
        # A link that went the direct way keeps doing so, even where its old spelling would arrive by a detour.
        is_direct = _depends_on_page(reference) and rewriting.retargeted(site, reference, target) == link.written
        moved_renderer = moved_links.project.renderers.counterpart_of(site.renderer)
        site = moved_links.sites.rendered_by(moved_renderer or site.renderer)
        still_holds = not is_direct and _holds_in_rehearsal(site, reference, moved_page, relocation)
    else:
        still_holds = _holds_by_its_path(site, reference, moved_target, moved_page)
    if still_holds:
        return None
    if verdict.style is not LinkStyle.RELATIVE and not site.can_name(moved_target, like=target):
        return None
    written = rewriting.retargeted(site, reference, moved_target, moved_page)
    if written is None:
        raise relocation.unspellable(_NAMES_OF_KINDS.get(link.kind, "A reference"), file)
    return written


def _holds_in_rehearsal(moved_site: LinkSite, reference: Reference, moved_page: str, relocation: Relocation) -> bool:
    """Return whether a link, as it is written, reaches its target on the site as it will be."""
    page, file, link, verdict = reference
    if verdict.detail == REDIRECTED and moved_page == page:
        return True  # the redirect is repaired instead
    moved_verdict = moved_site.judge_in_part(moved_page, relocation.apply(file), link)
    return not moved_verdict.problem and moved_verdict.target == relocation.apply(verdict.target or "")


def _holds_by_its_path(site: LinkSite, reference: Reference, moved_target: str, moved_page: str) -> bool:
    """Return whether the move leaves alone all that a link's path starts from and leads to."""
    start_stays = moved_page == reference.page or not _depends_on_page(reference)
    if start_stays and moved_target == reference.verdict.target:
        return True
    return reference.verdict.style is LinkStyle.RELATIVE and _still_arrives(site, reference, moved_target, moved_page)


def _still_arrives(site: LinkSite, reference: Reference, moved_target: str, moved_page: str) -> bool:
    """Return whether a relative link reaches its target as it is. One that takes a detour may not."""
    path = unquote(site.split(reference.link).path)
    target = reference.verdict.target or ""
    start = parent(reference.page)
    moved_start = parent(moved_page)
    if site.tree.join(start, path) == target and site.tree.join(moved_start, path) != moved_target:
        return False
    return relative(target, start) == relative(moved_target, moved_start)


def _spelling_for_new_site(site: LinkSite, reference: Reference, target: str, page: str) -> str | None:
    """Return a link's target as the renderer that its page moves to needs it."""
    link = reference.link
    style = site.style_for(link.kind, target)
    if reference.verdict.style is not LinkStyle.RELATIVE:
        address = site.split(link._replace(target=link.written))
        link = link._replace(written=str(address._replace(path=basename(reference.verdict.target or ""))))
    reference = reference._replace(link=link, verdict=reference.verdict._replace(style=style))
    return rewriting.retargeted(site, reference, target, page)


def _depends_on_page(reference: Reference) -> bool:
    """Return whether a link is written from where its page is."""
    style = reference.verdict.style
    if style is LinkStyle.ROUTE:
        return not reference.link.target.startswith("/")
    return style is LinkStyle.RELATIVE


def mention_edits(project: Project, transaction: Transaction, relocation: Relocation) -> Iterator[Edit]:
    """Yield the edits to the imports and quoted paths in agents' instructions."""
    lines_by_file: dict[str, list[str]] = {}
    for mention in dict.fromkeys(find_mentions(project)):
        path = _mention_after_move(mention, relocation)
        if path is None or project.tree.find(mention.target).kind is EntryKind.MISSING:
            continue
        if mention.file in project.tree.symlinks:
            continue  # the file that it leads to has the same mention
        if mention.file not in lines_by_file:
            lines_by_file[mention.file] = transaction.read(mention.file).lines()
        old, new = _old_and_new_markup(mention, path, relocation)
        whole_mention = re.escape(old)
        if mention.is_import:
            whole_mention = rf"(?<![^\s(*_>]){whole_mention}(?![\w/-]|\.\w|\\ )"
        for match in re.finditer(whole_mention, lines_by_file[mention.file][mention.line - 1]):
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


def _old_and_new_markup(mention: PathMention, new_path: str, relocation: Relocation) -> tuple[str, str]:
    if mention.written.startswith("./") and not new_path.startswith("../"):
        new_path = f"./{new_path}"
    if mention.is_import:
        markup = "@" + new_path.replace(" ", "\\ ")
        if [found.path for found in imports_in_prose(markup)] != [new_path]:
            raise relocation.unspellable("An import", mention.file)
        return f"@{mention.written}", markup
    if "`" in new_path:
        raise relocation.unspellable("A quoted path", mention.file)
    if mention.written.endswith("/"):
        new_path += "/"
    return f"`{mention.written}`", f"`{new_path}`"
