"""Pages that a generator builds from a governed folder, and that Sayso does not read, such as those under `exclude`.

They stay on the site, since `nav` and other pages may name them. But they lie among records, and must not pass for one.
"""

from sayso.base.paths import child, is_within
from sayso.documents.editing.non_records import is_named_like_a_template
from sayso.documents.knowledge.base import governed_folders
from sayso.publish.site.layout import Layout

TEMPLATE = "Template"
UNCHECKED = "Unchecked"


def unjudged_marks(layout: Layout) -> dict[str, str]:
    """Return the mark of each such page, by place."""
    project = layout.project
    folders = governed_folders(project)
    judged = set(layout.places.values())
    marks = {}
    for place in layout.found_by_generator:
        if place in judged:
            continue
        path = child(layout.docs_folder, place)
        real_path = project.tree.find(path).path
        if any(is_within(path, folder) or is_within(real_path, folder) for folder in folders):
            marks[place] = TEMPLATE if is_named_like_a_template(path) else UNCHECKED
    return marks


def unread_pages(layout: Layout) -> list[str]:
    """Return the places of those that may decide something, and whose files no check has read."""
    project = layout.project
    places = [place for place, mark in unjudged_marks(layout).items() if mark == UNCHECKED]
    return [place for place in places if project.tree.find(child(layout.docs_folder, place)).path not in project.pages]
