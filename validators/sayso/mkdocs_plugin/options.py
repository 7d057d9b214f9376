"""The plugin's options, and the layout of the site that they and the rest of mkdocs.yml describe."""

import re
from pathlib import Path

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from sayso.base.config import FILE_NAME
from sayso.base.errors import UsageError
from sayso.base.paths import is_within
from sayso.documents.knowledge.base import KnowledgeBase, governed_folders
from sayso.git import remote
from sayso.project.project import Project
from sayso.publish.site.layout import Layout
from sayso.publish.site.urls import source_url

_EDIT_URI = re.compile(r"(?:-/)?(?:edit|blob|src)/(?P<branch>[^/]+)/.*")
_GUESSED_EDIT_URIS = ("edit/master/docs/", "src/default/docs/")


class Options(base.Config):  # type: ignore[no-untyped-call]
    """The plugin's options in mkdocs.yml.

    `publish` names folders to publish besides `docs_dir`.
    `warn_of` says whose findings are warnings of the build: those of the whole project, or only those of the site.
    """

    publish = config_options.ListOfItems(config_options.Type(str), default=[])
    warn_of = config_options.Choice(("project", "site"), default="project")


def layout_of(knowledge: KnowledgeBase, options: Options, files: Files, config: MkDocsConfig) -> Layout:
    """Return the layout of the site that MkDocs is building."""
    project = knowledge.project
    other_folders = [project.path_of(folder) for folder in options.publish]
    for folder in other_folders:
        if not project.tree.is_folder(folder):
            raise UsageError("usage", f"`publish` names {folder}, which is no folder.", "Correct it in mkdocs.yml.")
    return Layout(
        project,
        project.path_of(config.docs_dir),
        other_folders,
        _source_url(project, config),
        knowledge=knowledge,
        found_by_generator=[file.src_uri for file in files.documentation_pages() if not file.generated_by],
        directory_urls=config.use_directory_urls,
    )


def paths_to_watch(layout: Layout, options: Options) -> list[Path]:
    """Return what lies outside `docs_dir` and can change a page: a successor need not be published."""
    project = layout.project
    paths = {FILE_NAME, *map(project.path_of, options.publish), *governed_folders(project)}
    paths.discard("")  # git's own files are there too, and reading them can change them
    paths.add(layout.knowledge.codeowners.file or FILE_NAME)
    outside = [project.root / path for path in sorted(paths) if not is_within(path, layout.docs_folder)]
    return [path for path in outside if path.exists()]


def _source_url(project: Project, config: MkDocsConfig) -> str | None:
    """Return where the repository shows its files, on the branch that `edit_uri` names."""
    repository = config.repo_url or remote.origin_url(project.root)
    match = _EDIT_URI.fullmatch(config.edit_uri or "")
    # Without a setting, MkDocs guesses `master`. The host knows its default branch better.
    if not match or config.edit_uri in _GUESSED_EDIT_URIS:
        return source_url(repository)
    return source_url(repository, match["branch"])
