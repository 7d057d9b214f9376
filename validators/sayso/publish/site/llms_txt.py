"""The file `llms.txt`, which lists a site's current documents for language models."""

from sayso.documents.knowledge.vocabulary import Role
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import escaped
from sayso.publish.site.urls import quote_path

LLMS_TXT = "llms.txt"

_DEFAULT_SUMMARY = "The documents that hold now. Drafts and history are left out."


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
    entry = f"- [{escaped(document.title)}]({base_url}{quote_path(layout.places[path])})"
    about = layout.project.pages[path].meta.get("description") or ", ".join(document.topics)
    if about:
        entry += f": {escaped(str(about))}"
    return entry
