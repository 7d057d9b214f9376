"""Writing the site as a folder of Markdown, for any generator."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.findings import Report, Severity
from sayso.base.paths import is_markdown
from sayso.documents.checking.run import check
from sayso.documents.knowledge.base import governed_folders
from sayso.git import remote
from sayso.project.project import Project
from sayso.project.writing.steps import WriteFile, present_content
from sayso.project.writing.writer import apply_steps
from sayso.publish.site.content import MARKER_FILE, fixed_files, site_pages
from sayso.publish.site.late_marks import marks_file, with_late_marks
from sayso.publish.site.layout import Layout
from sayso.publish.site.llms_txt import LLMS_TXT, llms_txt
from sayso.publish.site.search.exported import with_inherited_words
from sayso.publish.site.urls import source_url
from sayso.renderers.mkdocs.config import config_of

MANIFEST = ".sayso-export.json"
MANIFEST_VERSION = 1

_DEFAULT_SITE_NAME = "Knowledge base"


class Export(NamedTuple):
    """What an export wrote, or would write."""

    dry_run: bool
    folder: str
    files: list[str]
    removed: list[str]  # what an earlier export wrote, and this one does not
    errors: int  # how many `sayso check` finds in the sources


def export_site(project: Project, folder: str | Path, *, repo_url: str | None = None, dry_run: bool = False) -> Export:
    """Write the site into a folder. Only files that an earlier export wrote there are replaced or removed."""
    target = (project.folder / folder).resolve()
    layout, site_name = _layout_and_name(project, repo_url)
    if not layout.pages:
        raise CannotTell("nothing-to-export", "There is no document to publish.", "Start with `sayso init`.")
    holds_sources = project.root.is_relative_to(target)
    is_among_sources = bool(layout.docs_folder) and target.is_relative_to(project.root / layout.docs_folder)
    if holds_sources or is_among_sources:
        raise UsageError("usage", f"{folder} holds the sources, or lies among them.", "Name a folder of its own.")

    report = check(project)
    files = _site_files(layout, site_name, report)
    exported_before = _read_manifest(target)
    for place in files:
        if place not in exported_before and os.path.lexists(target / place):
            raise SaysoError("exists", f"{target / place} exists, and no export wrote it.", "Name an empty folder.")
    if not dry_run:
        manifest = json.dumps({"version": MANIFEST_VERSION, "files": sorted(files)}, indent=2).encode()
        apply_steps(project.root, _steps(target, files | {MANIFEST: manifest}, exported_before))
    return Export(
        dry_run=dry_run,
        folder=str(folder),
        files=sorted(files),
        removed=sorted(exported_before - files.keys()),
        errors=report.count_of(Severity.ERROR),
    )


def _layout_and_name(project: Project, repo_url: str | None) -> tuple[Layout, str]:
    """Choose what the MkDocs plugin would publish. Without it, choose the governed folders, or else everything."""
    for renderer in project.renderers:
        mkdocs = config_of(renderer)
        if mkdocs and "sayso" in mkdocs.plugins:
            repository = repo_url or mkdocs.text("repo_url") or remote.origin_url(project.root)
            layout = Layout(
                project, mkdocs.docs, mkdocs.also_published, source_url(repository), generator_rewrites_html=True
            )
            return layout, mkdocs.text("site_name") or _DEFAULT_SITE_NAME

    docs_folder, *other_folders = governed_folders(project) or [""]
    repository = repo_url or remote.origin_url(project.root)
    layout = Layout(project, docs_folder, other_folders, source_url(repository), generator_rewrites_html=True)
    return layout, _DEFAULT_SITE_NAME


def _site_files(layout: Layout, site_name: str, report: Report) -> dict[str, bytes]:
    """Return the content of every file of the site, by place."""
    pages = with_inherited_words(site_pages(layout, report), layout)
    pages = with_late_marks(pages, layout, places=pages)
    texts = {place: page.text() for place, page in pages.items()}
    texts.update(fixed_files() | marks_file(layout))
    texts[LLMS_TXT] = llms_txt(layout, site_name)

    files = {place: text.encode(errors="replace") for place, text in texts.items()}
    for path, place in layout.places.items():
        if not is_markdown(path) and place != MARKER_FILE:
            files[place] = (layout.project.root / path).read_bytes()
    return files


def _read_manifest(target: Path) -> set[str]:
    """Return the files that the last export into this folder wrote."""
    path = target / MANIFEST
    if not path.exists():
        return set()
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["version"] == MANIFEST_VERSION:
            return set(map(str, manifest["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise UsageError("bad-stored-file", f"{path} is damaged, or from a later release.", "Name an empty folder.")


def _steps(target: Path, files: dict[str, bytes], exported_before: set[str]) -> list[WriteFile]:
    """Return the removal of each file that is no longer exported, and then the writing of each that differs."""
    contents: dict[str, bytes | None] = dict.fromkeys(sorted(exported_before - files.keys()))
    contents.update(files)
    steps = []
    for place, content in contents.items():
        path = (target / place).resolve()
        if not path.is_relative_to(target):
            if content is None:
                continue
            raise SaysoError("exists", f"{target / place} leads out of {target}.", "Remove the symlink on its way.")
        before = present_content(path)
        if before != content:
            steps.append(WriteFile(path=path, before=before, after=content))
    return steps
