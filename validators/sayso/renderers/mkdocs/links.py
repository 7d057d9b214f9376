"""The link site of MkDocs, which brings together its paths, anchors, includes and navigation."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from sayso.base.paths import is_markdown, parent, relative
from sayso.markdown.page import Include, Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import ComposingLinkSite
from sayso.renderers.mkdocs import excerpts
from sayso.renderers.mkdocs.autorefs import Autorefs
from sayso.renderers.mkdocs.config import MkDocsConfig
from sayso.renderers.mkdocs.includes import APPENDED, Includes, start_of_links
from sayso.renderers.mkdocs.navigation import Navigation
from sayso.renderers.mkdocs.paths import Paths
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.site import LinkSite
from sayso.renderers.targets import slug_skeleton
from sayso.renderers.verdicts import LinkAddress, LinkStyle, LinkVerdict, Reference, UncheckedReason

_TAB_TITLE = re.compile(r'(?:===[+!]* +"|/// tab *\|)(.*)')
# A hook's own syntax, such as `<!-- md:setting name -->`.
_SHORTCODE = re.compile(r"<!-- ?\w++:\w[^>\n]{0,200}>")
# The theme and the extensions add these anchors, or give them a meaning.
_BUILT_IN_ANCHOR_PREFIXES = ("__", "fnref", "tag:")
_BUILT_IN_ANCHORS = ("only-light", "only-dark")


class MkDocsLinkSite(ComposingLinkSite):
    """Follows links as one MkDocs site does."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, MkDocsConfig)
        config = renderer.config
        self._config = config
        self._github = LinkSite(project, project.renderers.github)
        self._urls = Urls(project.tree, config)
        self._paths = Paths(self._github, config, self._urls)
        self._includes = Includes(project, config)
        self._navigation = Navigation(self, config, self._urls)
        self._autorefs = None
        if config.uses("autorefs", "mkdocstrings"):
            self._autorefs = Autorefs(project, config, self._urls, self.composition)
        self._text_of = lru_cache(maxsize=16)(project.text_or_nothing)
        self._pages: dict[str, Page] = {}
        self._skeletons: dict[str, set[str]] = {}

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if link.kind == "nav":
            return self._navigation.judge(page, link)
        return super().judge(page, link)

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        if link.kind == "undefined" and self._autorefs:
            verdict = self._autorefs.judge(file, link)
            if not verdict.problem:
                return verdict
        address = self.split(link)
        if file == page or link.kind in ("undefined", "nav") or address.path[:1] in ("", "/"):
            return super().judge_in_part(page, file, link)
        start = start_of_links(file, self.composition(page).includes)
        if start is None:
            return self.judge(page, link)
        path = relative(f"{parent(start)}/{address.path}", parent(page))
        verdict = self.judge(page, link._replace(target=str(address._replace(path=path))))
        return verdict._replace(style=LinkStyle.FROM_FILE)

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        if self.page(page).dynamic or self._is_in_shortcode(page, link.target):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return super().judge_undefined(page, link)

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        return self._paths.locate(page, path, kind)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        path = self._navigation.spell(page, target, like, verdict) or self._paths.spell(page, target, like, verdict)
        return path or super().spell(page, target, like, verdict)

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        if kind in ("href", "src") and self._config.publishes(target):
            return LinkStyle.ROUTE  # MkDocs does not rewrite HTML
        return LinkStyle.RELATIVE

    def can_name(self, target: str, *, like: str) -> bool:
        return self._config.publishes(target) or not self._config.publishes(like)

    def shown_at(self, target: str) -> str | None:
        if self.tree.is_folder(target):
            return self._github.shown_at(target)
        return target

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        if "sayso" not in self._config.plugins:
            return super().follow_fragment(verdict, address)
        if not self._config.publishes(self.shown_at(verdict.target or "") or ""):
            return self._github.follow_fragment(verdict, address)
        on_site = super().follow_fragment(verdict, address)
        if not on_site.sound and self._github.follow_fragment(verdict, address).sound:
            return verdict  # Sayso's plugin respells what works on GitHub
        return on_site

    def may_generate(self, path: str, anchor: str) -> bool:
        if super().may_generate(path, anchor) or self._is_in_shortcode(path, anchor):
            return True
        if anchor.startswith(_BUILT_IN_ANCHOR_PREFIXES) or anchor in _BUILT_IN_ANCHORS:
            return True
        if self._config.slug_style is None:
            if path not in self._skeletons:
                self._skeletons[path] = set(map(slug_skeleton, self.anchors(path)))
            return not anchor.isascii() or slug_skeleton(anchor) in self._skeletons[path]
        extensions = self._config.extensions
        tabs_have_slugs = any("tab" in name and "slugify" in options for name, options in extensions.items())
        return tabs_have_slugs and self._may_name_a_tab(path, anchor)

    def page(self, path: str) -> Page:
        """Return the page with an include for each file that a pattern matches, and for each appended snippet."""
        if path not in self._pages:
            self._pages[path] = self._includes.completed(path, super().page(path))
        return self._pages[path]

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        return self._includes.locate(page, file, link)

    def excerpt(self, text: str, include: Include) -> str | None:
        return excerpts.excerpt(text, include)

    def spell_include(self, reference: Reference, moved: Callable[[str], str]) -> str | None:
        return self._includes.respell(reference, moved)

    def references(self, path: str) -> Iterable[Reference]:
        page = self.page(path)
        if not page.includes:
            return [Reference(path, path, link, self.judge_in_part(path, path, link)) for link in page.links]
        references = super().references(path)
        return [found for found in references if found.link.kind != "include" or found.link.label != APPENDED]

    def other_names(self, file: str) -> dict[str, str]:
        return {"route": f"/{self._urls.of(file)}"} if self._config.publishes(file) else {}

    def navigation(self) -> Iterable[Reference]:
        return self._navigation.references()

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        references = list(references)
        files = LinkSite.inputs(self, page, references)
        if files is None or (self._autorefs and self._autorefs.searches_all_pages(references)):
            return None
        for path in [page, *filter(is_markdown, files)]:
            if self.page(path).includes:
                includes = self.composition(path).includes
                files.update(filter(self.tree.is_file, (include.verdict.target or "" for include in includes)))
        for blog in self._urls.blogs:
            files.update(blog.inputs(references))
        return files

    def _may_name_a_tab(self, page: str, anchor: str) -> bool:
        """A tab's id is the slug of its title, perhaps after that of its heading and before a number."""
        texts = [self._text_of(file) for file, _ in self.composition(page).parts]
        titles = [title for text in texts for title in _TAB_TITLE.findall(text)]
        # Emoji and markup leave no trace in the slug, so one word of the title must do.
        words = {slug_skeleton(word) for title in titles for word in re.findall(r"\w+", title)}
        return any(word and word in slug_skeleton(anchor) for word in words)

    def _is_in_shortcode(self, page: str, name: str) -> bool:
        """Return whether a page hands a name to a hook, which may make an anchor or a definition of it."""
        if not self._config.has_hooks:
            return False
        shortcodes = _SHORTCODE.findall(self._text_of(page))
        return any(name.lstrip("+") in shortcode for shortcode in shortcodes)
