"""A link site that knows the anchors of VitePress's pages, and what they include."""

import re
from abc import ABC
from collections.abc import Iterable

from sayso.base.paths import parent
from sayso.markdown.page import Include, Link, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import IncludeStart
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.verdicts import LinkVerdict, UncheckedReason
from sayso.renderers.vitepress import excerpts
from sayso.renderers.vitepress.components import Components
from sayso.renderers.vitepress.config import VitePressConfig
from sayso.renderers.vitepress.syntax import IN_AN_EXAMPLE

_IDS_OF_THE_THEME = ("app", "VPContent")
_FOOTNOTE = re.compile(r"(?:fn|footnote)-?(?:ref)?\d+")
_PLAIN_WORDS = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)*")


class VitePressPages(RoutedLinkSite, ABC):
    """What is on each page of a site, wherever it is served."""

    allows_spaces_in_includes = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, VitePressConfig)
        self.config = renderer.config
        self._components = Components(project)

    def page(self, path: str) -> Page:
        if self.config.shows(path):
            return self.project.page(path)
        return self.project.page_as(path, self.renderer)

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        if link.target.startswith("@"):
            return IncludeStart(self.config.source, prefix="@/" if link.target.startswith("@/") else "@")
        return IncludeStart(parent(file))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        verdict = super().locate_include(page, file, link)
        if verdict.problem and link.label == IN_AN_EXAMPLE:
            return LinkVerdict()
        if verdict.problem and link.target.startswith("virtual:"):  # a plugin of Vite's supplies it
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        if verdict.problem and self.config.unknown == "srcDir" and link.target.startswith("@"):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return verdict

    def excerpt(self, text: str, include: Include) -> str | None:
        return excerpts.excerpt(text, include)

    def collect_anchors(self, path: str) -> Iterable[str]:
        if not self.config.has_own_slugs:
            return super().collect_anchors(path)
        # Apart from their case, every slug function agrees on plain words.
        composition = self.composition(path)
        plain = [heading.text for heading in composition.headings if _PLAIN_WORDS.fullmatch(heading.text.strip())]
        ids = [name for _, part in composition.parts for name in part.ids]
        ids += [heading.explicit_id for heading in composition.headings]
        usual = {*super().collect_anchors(path)}
        slugs = ["-".join(text.split()) for text in plain]
        slugs = [slug for slug in slugs if slug.lower() in usual]
        return [*ids, *(slugs if self.config.slugs_keep_case else map(str.lower, slugs))]

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path) or anchor in _IDS_OF_THE_THEME

    def may_generate(self, path: str, anchor: str) -> bool:
        composition = self.composition(path)
        slug = self.renderer.dialect.slug
        if _FOOTNOTE.fullmatch(anchor) or anchor in map(slug, self.config.added_headings):
            return True
        if self.config.has_own_slugs:
            slugged = [heading.text for heading in composition.headings if not heading.explicit_id]
            if self.config.slugs_keep_case and not anchor[-1].isdigit():  # plain words are settled, unless repeated
                slugged = [text for text in slugged if not _PLAIN_WORDS.fullmatch(text.strip())]
            known_letters = {_letters(slug(text)) for text in slugged}
            may_be_transliterated = self.config.may_transliterate and not all(map(str.isascii, known_letters))
            if _letters(slug(anchor)) in known_letters or may_be_transliterated:
                return True
        if any(self._components.may_add(file, anchor) for file, _ in composition.parts):
            return True
        return super().may_generate(path, anchor)


def _letters(slug: str) -> str:
    return "".join(filter(str.isalpha, slug))
