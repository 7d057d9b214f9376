"""The plugin autorefs, with which `[text][name]` finds a heading or an anchor on any page of the site."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from sayso.markdown.page import Link
from sayso.renderers.contract import ProjectView
from sayso.renderers.includes import Composition
from sayso.renderers.mkdocs.config import MkDocsConfig
from sayso.renderers.mkdocs.slugs import slugify
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

# `[](){#name}`. An id in raw HTML or on another element is not registered.
_ANCHOR = re.compile(r"""(?<=[)\]])\{[^{}\n]{0,200}?(?:#|\bid=["']?)(?P<name>[^\s"'{}]+)""")


class Autorefs:
    """The names that the pages of one site register."""

    def __init__(
        self, project: ProjectView, config: MkDocsConfig, urls: Urls, composition_of: Callable[[str], Composition]
    ) -> None:
        self._project = project
        self._config = config
        self._urls = urls
        self._composition_of = composition_of
        self._text_of = lru_cache(maxsize=1)(project.text_or_nothing)

    def judge(self, file: str, link: Link) -> LinkVerdict:
        """Return the verdict on a reference in `file` whose label has no definition."""
        if self._names_code(link):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_ANCHOR)
        name = link.target.strip("`")
        is_title = name == link.target and f"[{name}][]" in self._text_of(file)
        if is_title and name not in self._pages_by_name:
            name = slugify(name, "ascii", "-")
        if name in self._pages_by_name:
            return LinkVerdict(self._pages_by_name[name], style=LinkStyle.NAME)
        if self._config.uses("mkdocstrings") or self._may_lack_names:
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return LinkVerdict(problem=LinkProblem.UNDEFINED)

    def searches_all_pages(self, references: list[Reference]) -> bool:
        """Return whether any page of the site may have decided one of these verdicts."""
        return any(link.kind == "undefined" and not self._names_code(link) for _, _, link, _ in references)

    def _names_code(self, link: Link) -> bool:
        """Return whether a reference is to a dotted name that mkdocstrings looks up, so that no page decides it."""
        return "." in link.target and self._config.uses("mkdocstrings")

    @cached_property
    def _compositions(self) -> list[Composition]:
        return [self._composition_of(path) for path in self._project.documents if self._urls.is_published(path)]

    @cached_property
    def _pages_by_name(self) -> dict[str, str]:
        pages: dict[str, str] = {}
        for composition in self._compositions:
            names = self._config.dialect.slugs(composition.headings)
            for file, part in composition.parts:
                if part.ids:
                    names += set(_ANCHOR.findall(self._text_of(file))).intersection(part.ids)
            for name in names:
                pages.setdefault(name, composition.path)
        return pages

    @cached_property
    def _may_lack_names(self) -> bool:
        """Whether some page has headings that Sayso cannot see, or cannot spell."""
        if self._config.slug_style is None or self._urls.adds_pages:
            return True
        for composition in self._compositions:
            if any(part.dynamic for _, part in composition.parts):
                return True
            if any(include.verdict.unchecked for include in composition.includes):
                return True
        return False
