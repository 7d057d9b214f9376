"""A site's documents in all their formats, and the names that they define."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.paths import basename, is_markdown, is_within, parent
from sayso.markdown.page import Heading, Include, Link, Page
from sayso.markdown.parse import parse_text
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import ComposingLinkSite, IncludeStart
from sayso.renderers.sphinx import extensions, notebooks, parts, rst
from sayso.renderers.sphinx.anchors import anchors_of
from sayso.renderers.sphinx.config import SphinxConfig
from sayso.renderers.sphinx.markup import LABEL_MARK, OBJECT_MARK, normal_name
from sayso.renderers.verdicts import LinkVerdict, UncheckedReason

# A label as it stands in a docstring, in either format.
_LABEL_IN_CODE = re.compile(r"(?m)^[ \t#]*+(?:\.\. _(.+):|\((.+)\)=)$")
_TEMPLATE_ENDINGS = (".txt", ".in", ".j2", ".jinja", ".jinja2", ".tmpl", ".template")


def _down_to(depth: int, headings: Iterable[Heading]) -> Iterator[Heading]:
    """Yield the headings that are nested at most so deep. With 0, or where levels are not known, that is all."""
    open_levels: list[int] = []
    for heading in headings:
        open_levels = [level for level in open_levels if level < heading.level] + [heading.level]
        if not depth or len(open_levels) <= depth or heading.level == rst.TITLE_LEVEL:
            yield heading


class SphinxDocuments(ComposingLinkSite):
    """Reads the documents of a site, each with what it includes."""

    allows_spaces_in_includes = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, SphinxConfig)
        self.config = renderer.config
        self._pages: dict[str, Page] = {}

    @cached_property
    def documents(self) -> list[str]:
        """The files that are built as pages. Those behind a symlink to a folder are among them."""
        files = list(self.tree.files_below(self.config.folder))
        for symlink in self.tree.symlinks.intersection(files):
            if self.tree.is_folder(symlink) and not is_within(symlink, self.tree.find(symlink).path):
                folder = self.tree.find(symlink).path
                files += [symlink + path.removeprefix(folder) for path in self.tree.files_below(folder)]
        return sorted(path for path in files if self.config.builds(path) and self.tree.is_file(path))

    @cached_property
    def labels(self) -> dict[str, str]:
        """The document that defines each label."""
        labels = self._marked(LABEL_MARK)
        if extensions.SECTION_LABELS not in self.config.extensions:
            return labels
        for document in self.documents:
            prefix = ""
            if self.config.labels_have_document:
                prefix = self.config.without_suffix(self.config.inner(document)) + ":"
            for heading in _down_to(self.config.section_label_depth, self.composition(document).headings):
                labels.setdefault(normal_name(prefix + heading.text), document)
        return labels

    @cached_property
    def objects(self) -> dict[str, str]:
        """The document that seems to describe each term, function, option or the like."""
        return self._marked(OBJECT_MARK)

    @cached_property
    def labels_in_code(self) -> set[str]:
        """The labels in the repository's Python files, and in the site's templates, which the build may use."""
        labels = set()
        for path in self.tree.files:
            is_template = path.endswith(_TEMPLATE_ENDINGS) and is_within(path, self.config.folder)
            if is_template or path.endswith(".py"):
                for in_rst, in_myst in _LABEL_IN_CODE.findall(self.project.text_or_nothing(path)):
                    labels.add(normal_name(in_rst or in_myst))
        return labels

    def page(self, path: str) -> Page:
        if is_markdown(path) and self.project.renderers.of(path) is self.renderer:
            return self.project.page(path)
        if path not in self._pages:
            self._pages[path] = self._read(path)
        return self._pages[path]

    def collect_anchors(self, path: str) -> Iterable[str]:
        return filter(None, anchors_of(self.composition(path), self.renderer.dialect, self.config.heading_anchors))

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        if link.target.startswith("/"):
            return IncludeStart(folder=self.config.folder, prefix="/")
        return IncludeStart(parent(page))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        verdict = super().locate_include(page, file, link)
        if verdict.problem and verdict.target and self.is_written_by_build(verdict.target):
            return self.generated(verdict.target)
        return verdict

    def excerpt(self, text: str, include: Include) -> str | None:
        return parts.excerpt(text, include.part)

    def parse_part(self, text: str, file: str, include: Include) -> Page:
        if parts.unpacked(include.form).get("parser") == "rst":
            return rst.parse(text)
        return super().parse_part(text, file, include)

    def is_written_by_build(self, path: str) -> bool:
        """Return whether `conf.py` or an extension seems to write a file that the repository lacks."""
        missing = self.first_missing(path)
        if basename(missing) in self.config.output_names:
            return True
        if missing != path:
            return False
        is_in_output_folder = parent(path) != self.config.folder and basename(parent(path)) in self.config.output_names
        siblings = self.tree.names_in(parent(path))
        ending = posixpath.splitext(path)[1]
        return is_in_output_folder and not any(name.endswith((ending, *self.config.suffixes)) for name in siblings)

    def first_missing(self, path: str) -> str:
        """Return a missing path up to the first of its names that is not a folder."""
        names = path.split("/")
        for count in range(1, len(names)):
            if not self.tree.is_folder("/".join(names[:count])):
                return "/".join(names[:count])
        return path

    def generated(self, path: str) -> LinkVerdict:
        """Return the verdict on a link to a file that the build may write."""
        detail = "The build may write these files. If it does, list them under `generated` in sayso.toml."
        return LinkVerdict(path, unchecked=UncheckedReason.GENERATED_PAGE, detail=detail)

    def _read(self, path: str) -> Page:
        if is_markdown(path):
            return self.project.page_as(path, self.renderer)
        text = self.project.text_or_nothing(path)
        if path.endswith(".ipynb"):
            return notebooks.parse(text, path, self.renderer.dialect)
        if path.endswith((".rst", ".rest", ".txt")):
            return rst.parse(text)
        # Jupytext's formats hold Markdown among code, which is enough to find the labels.
        return Page(ids=parse_text(text, path, self.renderer.dialect).ids, dynamic=True)

    def _marked(self, mark: str) -> dict[str, str]:
        """Return the document that has each name with this mark among its ids."""
        documents: dict[str, str] = {}
        for document in self.documents:
            for _, part in self.composition(document).parts:
                for name in part.ids:
                    if name.startswith(mark):
                        documents.setdefault(name.removeprefix(mark), document)
        return documents
