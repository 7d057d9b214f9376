"""Pages that a generator builds from a governed folder, and that `exclude` in sayso.toml keeps Sayso from reading.

They stay on the site, since `nav` and other pages may name them. But they lie among records, and must not pass for one.
"""

from sayso.base.paths import basename, is_markdown, is_within, relative
from sayso.documents.knowledge.base import governed_folders
from sayso.documents.knowledge.lookup import is_template
from sayso.publish.site.layout import Layout

TEMPLATE = "Template"
UNCHECKED = "Unchecked"


def unjudged_marks(layout: Layout) -> dict[str, str]:
    """Return the mark of each such page, by place."""
    project = layout.project
    folders = governed_folders(project)
    marks = {}
    for path in project.tree.files_below(layout.docs_folder):
        if path in project.pages or not is_markdown(path) or not project.excluded.match(path):
            continue
        if any(is_within(path, folder) for folder in folders):
            marks[relative(path, layout.docs_folder)] = _mark_of(path)
    return marks


def _mark_of(path: str) -> str:
    if is_template(path) or "template" in basename(path).lower():
        return TEMPLATE
    return UNCHECKED
