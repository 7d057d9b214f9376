"""A project: its settings, its files, and the facts of its pages."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from sayso import git
from sayso.base import config
from sayso.base.content_ids import ContentIds
from sayso.base.errors import UsageError
from sayso.base.files import MAX_BYTES, TextFile
from sayso.base.globs import Globs
from sayso.base.paths import MARKDOWN_EXTENSIONS
from sayso.filetree import EntryKind, FileTree
from sayso.markdown.page import Page
from sayso.project import installed
from sayso.project.page_notes import PageNotes
from sayso.project.pages import Pages, Progress, load_uncached
from sayso.renderers.contract import Renderer
from sayso.renderers.registry import Renderers


class Project:
    """The project around `folder`, as it is now. Each part is read on first use; open it again to see later edits."""

    def __init__(
        self, folder: str | Path = ".", *, dialect: str | None = None, progress: Progress | None = None
    ) -> None:
        self.folder = Path(folder).resolve()
        if not self.folder.is_dir():
            raise UsageError("no-such-folder", f"{folder} is not a folder.", "Name a folder of the project.")
        if dialect not in (None, *config.DIALECTS):
            raise UsageError("usage", f"There is no dialect {dialect!r}.", f"Use one of: {', '.join(config.DIALECTS)}.")
        root = config.find_root(self.folder, git.find_top(self.folder))
        self._open(root, dialect=dialect, progress=progress)

    @classmethod
    def rooted_at(cls, folder: Path, *, cached: bool = True, settings: config.Config | None = None) -> "Project":
        """Return the project whose root is exactly `folder`, whatever lies around it."""
        project = cls.__new__(cls)
        project.folder = folder.resolve()
        project._open(project.folder, cached=cached, settings=settings)
        return project

    def _open(
        self,
        root: Path,
        *,
        dialect: str | None = None,
        progress: Progress | None = None,
        cached: bool = True,
        settings: config.Config | None = None,
    ) -> None:
        self.root = root
        self.config = settings or config.load(root)
        self.dialect = dialect
        self._progress = progress
        self.is_cached = cached
        self._uncached_pages: dict[tuple[str, Renderer], Page] = {}

    def report_progress(self, done: int, total: int) -> None:
        """Tell the caller who asked for it how far a long task has come."""
        if self._progress:
            self._progress(done, total)

    def reopened(self) -> "Project":
        """Return the same project as it is now, after edits."""
        return Project(self.folder, dialect=self.dialect, progress=self._progress)

    @cached_property
    def tree(self) -> FileTree:
        return FileTree(self.root, contents=self._contents)

    @cached_property
    def _contents(self) -> ContentIds:
        return ContentIds(self.root, remembered=self.is_cached)

    @cached_property
    def excluded(self) -> Globs:
        """The paths that the setting `exclude` leaves out."""
        return Globs(self.config.exclude)

    @cached_property
    def renderers(self) -> Renderers:
        overrides = {"": self.dialect} if self.dialect else self.config.dialect
        return Renderers(self.tree, overrides, self.config.generator, self.excluded.match)

    @cached_property
    def documents(self) -> dict[str, Renderer]:
        """The Markdown files to check, in order, each with its renderer."""
        paths = [path for path in self.tree.files if path.lower().endswith(MARKDOWN_EXTENSIONS)]
        if self.excluded:
            paths = [path for path in paths if not self.excluded.match(path)]
        copies = installed.copied_folders(self.tree)  # their source is Sayso's own
        if copies:
            paths = [path for path in paths if not path.startswith(copies)]
        documents = {path: self.renderers.of(path) for path in paths}
        for path in self.tree.symlinks & documents.keys():
            # GitHub does not render a symlink, so the file that it names is the only page.
            if documents[path] is self.renderers.github and self.tree.find(path).kind in (
                EntryKind.FILE,
                EntryKind.FOLDER,
            ):
                del documents[path]
        return documents

    @cached_property
    def pages(self) -> Pages:
        notes = PageNotes(self.root, remembered=self.is_cached)
        documents = self._documents_while_stamping(notes.paths)
        return Pages(self.tree, documents, notes, self.report_progress)

    @cached_property
    def document_ids(self) -> dict[str, str | None]:
        """The id of each document's content. No page is loaded, and it is quickest if asked for before `documents`."""
        documents = self._documents_while_stamping(self._contents.known_paths(MARKDOWN_EXTENSIONS))
        return self.tree.content_ids(documents)

    def _documents_while_stamping(self, paths: Collection[str]) -> dict[str, Renderer]:
        """Return the documents. If they have yet to be found, another core stamps these files meanwhile."""
        if "documents" in vars(self):
            return self.documents
        with self._contents.stamping_ahead(paths):
            return self.documents

    def page(self, path: str) -> Page:
        """Return the page of any Markdown file in the repository, checked or not."""
        if path in self.pages:
            return self.pages[path]
        return self.page_as(path, self.renderers.of(path))

    def page_as(self, path: str, renderer: Renderer) -> Page:
        """Return the page as a renderer shows it, which need not be its own."""
        if (path, renderer) not in self._uncached_pages:
            self._uncached_pages[path, renderer] = load_uncached(self.tree, path, renderer.dialect)
        return self._uncached_pages[path, renderer]

    def read(self, path: str, *, even_if_ignored: bool = False, largest: int = MAX_BYTES) -> TextFile:
        """Return the text of a file. Raises `Unreadable`, also for anything outside the repository."""
        return self.tree.read(path, even_if_ignored=even_if_ignored, largest=largest)

    def text_or_nothing(self, path: str) -> str:
        """Return the text of a file, or "" if it cannot be read."""
        return self.tree.text_or_nothing(path)

    def path_of(self, argument: str | Path) -> str:
        """Return the project path of one that a user gave, from the folder that they are in. It need not exist."""
        given = Path(os.path.normpath(self.folder / argument))
        # Follow as few symlinks as it takes to arrive in the project.
        for candidate in (given, given.parent.resolve() / given.name, given.resolve()):
            if candidate.is_relative_to(self.root):
                return "/".join(candidate.relative_to(self.root).parts)
        fix = "Run Sayso in that project, with `sayso -C FOLDER`."
        raise UsageError("outside-project", f"{argument} is outside the project at {self.root}.", fix)
