"""The site as a folder of Markdown, for any generator."""

import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, SaysoError, UsageError
from sayso.base.paths import is_markdown
from sayso.documents.checking import run as rules
from sayso.documents.knowledge.base import governed_folders
from sayso.git import remote
from sayso.project.project import Project
from sayso.publish.site import site
from sayso.publish.site.layout import Layout, source_url, url_between
from sayso.publish.site.overviews import PICTURE

MANIFEST = ".sayso-export.json"
FORMAT = 1


class Export(NamedTuple):
    dry_run: bool
    folder: str
    files: list[str]
    removed: list[str]  # what an earlier export wrote, and this one does not
    errors: int  # that `sayso check` finds


def export(project: Project, folder: str | Path, *, repo_url: str | None = None, dry_run: bool = False) -> Export:
    """It replaces and removes only what an earlier export wrote."""
    target = (project.folder / folder).resolve()
    layout, name = _layout(project, repo_url)
    if not layout.pages:
        raise CannotTell("nothing-to-export", "There is no document to publish.", "Start with `sayso init`.")
    if project.root.is_relative_to(target) or (layout.docs and target.is_relative_to(project.root / layout.docs)):
        raise UsageError("usage", f"{folder} holds the sources, or lies among them.", "Name a folder of its own.")
    report = rules.check(project)
    texts = site.pages(layout, report.unchecked) | {
        PICTURE: site.picture(layout, lambda place: url_between(PICTURE, place), standalone=True),
        site.STYLESHEET: site.stylesheet(),
        "llms.txt": site.llms_txt(layout, name),
    }
    files = {place: content.encode(errors="replace") for place, content in (*texts.items(), site.MARKER)}
    for path, place in layout.places.items():
        if not is_markdown(path) and place != site.MARKER[0]:
            files[place] = (project.root / path).read_bytes()

    earlier = _earlier(target)
    if foreign := [place for place in files if place not in earlier and os.path.lexists(target / place)]:
        raise SaysoError("exists", f"{target / foreign[0]} exists, and no export wrote it.", "Name an empty folder.")
    if not dry_run:
        manifest = json.dumps({"version": FORMAT, "files": sorted(files)}, indent=2).encode()
        _replace(target, files | {MANIFEST: manifest}, earlier)
    errors = sum(finding.severity == "error" for finding in report.findings)
    return Export(dry_run, str(folder), sorted(files), sorted(earlier - files.keys()), errors)


def _layout(project: Project, repo_url: str | None) -> tuple[Layout, str]:
    """What the MkDocs plugin would publish; without it the governed folders, or else everything."""
    sites = [found.mkdocs for found in project.renderers if found.mkdocs and "sayso" in found.mkdocs.plugins]
    docs, *also = [sites[0].docs, *sites[0].also_published] if sites else governed_folders(project) or [""]
    repository = repo_url or (sites and sites[0].text("repo_url")) or remote.origin_url(project.root)
    name = (sites and sites[0].text("site_name")) or "Knowledge base"
    return Layout(project, docs, also, source_url(repository)), name


def _earlier(target: Path) -> set[str]:
    if not (target / MANIFEST).exists():
        return set()
    try:
        manifest = json.loads((target / MANIFEST).read_bytes())
        if manifest["version"] == FORMAT:
            return set(map(str, manifest["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise UsageError(
        "bad-stored-file", f"{target / MANIFEST} is damaged, or from a later release.", "Name an empty folder."
    )


def _replace(target: Path, files: dict[str, bytes], earlier: set[str]) -> None:
    """The new folder is made beside the old one, with whatever else that holds, and then takes its place."""
    token = os.urandom(4).hex()
    new, old = (target.with_name(f".{target.name}-{age}-{token}") for age in ("new", "old"))
    ours = {*earlier, MANIFEST}

    def skip_ours(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).relative_to(target).as_posix() in ours]

    try:
        if target.exists():
            shutil.copytree(target, new, symlinks=True, ignore=skip_ours)
        for place, content in files.items():
            (new / place).parent.mkdir(parents=True, exist_ok=True)
            (new / place).write_bytes(content)
        if target.exists():
            target.rename(old)
        new.rename(target)
    except OSError as error:
        raise SaysoError(
            "write-failed", f"{target} could not be written: {error.strerror}.", "It is as it was."
        ) from error
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
