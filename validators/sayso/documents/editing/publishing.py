"""Seeing that a project's site publishes all of its governed folders."""

from collections.abc import Iterator, Sequence

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import is_within
from sayso.documents.editing import templates
from sayso.documents.editing.front_matter import yaml_of
from sayso.documents.editing.outcome import Note
from sayso.project.project import Project

SITE_FILES = ("mkdocs.yml", "mkdocs.yaml")


def starter_site(project: Project, home: str, folders: Sequence[str]) -> bytes:
    """Return a `mkdocs.yml` with `home` at the top of the site, and the other folders under their own paths."""
    others = _outside(project, folders, published=[home])
    publish = ""
    if others:
        publish = templates.PUBLISH_OPTION.format(folders=yaml_of(others))
    return templates.STARTER_SITE.format(folder=yaml_of(home), publish=publish).encode()


def notes_on_site(project: Project, folders: Sequence[str], *, is_wanted: bool) -> Iterator[Note]:
    """Yield what an existing site lacks to publish `folders`. One without the plugin counts only if it `is_wanted`."""
    from sayso.renderers.mkdocs.config import read_config

    file = next(filter(project.tree.is_file, SITE_FILES), None)
    if file is None:
        return
    try:
        site = read_config(project.tree, file)
    except (Unreadable, ParseError):
        yield Note(file, "It cannot be read: `sayso check` says why.")
        return
    if "sayso" not in site.plugins:
        if not is_wanted:
            return
        yield Note(file, "It exists: add `sayso` to its `plugins`.")
    missing = _outside(project, folders, published=[site.docs, *site.also_published])
    if missing:
        setting = f"publish: {yaml_of([*site.also_published, *missing])}"
        yield Note(file, f"It leaves out {', '.join(missing)}: give the plugin `sayso` the option `{setting}`.")


def _outside(project: Project, folders: Sequence[str], *, published: Sequence[str]) -> list[str]:
    """Return the folders that exist and are not within a published one."""
    outside = [folder for folder in folders if not any(is_within(folder, other) for other in published)]
    return [folder or "." for folder in outside if project.tree.is_folder(folder)]
