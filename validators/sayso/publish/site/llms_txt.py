"""The file `llms.txt`, which lists a site's current documents for language models."""

from collections.abc import Iterator, Sequence

from sayso.base.wording import counted
from sayso.documents.knowledge.grounds import grounds_of
from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import escaped
from sayso.publish.site.origins import place_of
from sayso.publish.site.standing import heirs_of_amendments, rivals_of
from sayso.publish.site.titles import title_on_site
from sayso.publish.site.urls import quote_path

LLMS_TXT = "llms.txt"

_DEFAULT_SUMMARY = "The documents that hold now. Drafts and history are left out."
_MOST_NAMED = 10


def llms_txt(layout: Layout, site_name: str, summary: str = "", base_url: str = "") -> str:
    """Return the text of the file, which links each current document by the address of its Markdown."""
    sections = {
        "Canonical documents": _paths(layout, Role.CANONICAL),
        "Skills": _paths(layout, Role.CANONICAL, skills=True) + _paths(layout, Role.REFERENCE, skills=True),
        "Reference": _paths(layout, Role.REFERENCE),
        "Owners": _paths(layout, Role.OWNER),
    }
    parts = [f"# {escaped(site_name)}", f"> {escaped(summary or _DEFAULT_SUMMARY)}"]
    for title, paths in sections.items():
        if paths:
            parts.append(f"## {title}")
            parts.append("\n".join(_entry(layout, path, base_url) for path in paths))
    return "\n\n".join(parts) + "\n"


def _paths(layout: Layout, role: Role, *, skills: bool = False) -> list[str]:
    return [path for path in layout.pages_with_role(role) if layout.knowledge.documents[path].is_skill == skills]


def _entry(layout: Layout, path: str, base_url: str) -> str:
    document = layout.knowledge.documents[path]
    entry = f"- {_link(layout, path, base_url)}"
    notes = [*_cautions(layout, path, base_url), *_relations_and_grounds(layout, path, base_url)]
    about = layout.project.pages[path].meta.get("description") or ", ".join(document.topics)
    if about:
        notes.append(escaped(str(about)))
    if notes:
        entry += f": {'. '.join(notes)}"
    return entry


def _cautions(layout: Layout, path: str, base_url: str) -> Iterator[str]:
    """Yield what speaks against taking a document as it is written."""
    knowledge = layout.knowledge
    others_by_caution = {
        "CONTESTED by": rivals_of(knowledge, path),
        "AMENDED by": knowledge.amendments.amended_by.get(path, []),
        "An amendment was REPLACED by": heirs_of_amendments(knowledge, path),
        "MAY BE CHANGED by": [sign.new for sign in knowledge.amendments.signs.get(path, [])],
    }
    for caution, others in others_by_caution.items():
        if others:
            yield f"{caution} {_named(layout, others, base_url)}"
    if knowledge.is_overdue(path):
        yield f"Review overdue since {escaped(knowledge.documents[path].text('review_by'))}"


def _relations_and_grounds(layout: Layout, path: str, base_url: str) -> Iterator[str]:
    knowledge = layout.knowledge
    amends = [old for old in knowledge.amendments.amends.get(path, []) if knowledge.is_in_force(old)]
    if amends:
        yield f"Amends {_named(layout, amends, base_url)}"
    for ground in grounds_of(knowledge, path):
        if ground.kind == "role":  # without its words, which may link to history
            yield f"Role inferred from {place_of(ground, path)}"


def _named(layout: Layout, paths: Sequence[str], base_url: str) -> str:
    """Return links to the documents in force. Any other is only counted, so that no model follows a link to it."""
    in_force = [path for path in paths if layout.knowledge.is_in_force(path)]
    names = [_link(layout, path, base_url) for path in in_force[:_MOST_NAMED]]
    if len(in_force) > _MOST_NAMED:
        names.append(f"{len(in_force) - _MOST_NAMED} more")
    if len(in_force) < len(paths):
        names.append(f"{counted(len(paths) - len(in_force), 'document')} not in force")
    return ", ".join(names)


def _link(layout: Layout, path: str, base_url: str) -> str:
    title = escaped(title_on_site(layout, path))
    if path not in layout.places:
        return title
    return f"[{title}]({base_url}{quote_path(layout.places[path])})"
