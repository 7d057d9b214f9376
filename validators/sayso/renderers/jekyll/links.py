"""Following links as a browser does on a built Jekyll site, after Liquid and jekyll-relative-links."""

from collections.abc import Iterator
from typing import Any

from sayso.base.paths import basename, child, is_markdown, parent
from sayso.markdown.page import Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import IncludeStart
from sayso.renderers.jekyll import liquid
from sayso.renderers.jekyll.config import JekyllConfig
from sayso.renderers.jekyll.doubts import Doubts
from sayso.renderers.jekyll.liquid_links import narrowed
from sayso.renderers.jekyll.navigation import references_outside_markdown
from sayso.renderers.jekyll.routes import SiteFiles
from sayso.renderers.jekyll.templates import Templates, fits
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import RouteTable, normal_route
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

_MARKDOWN_KINDS = ("link", "image", "unused", "subscript")
_WITHOUT_SLASH = "without a slash"  # the `detail` of a route that starts at the top of the site all the same


class JekyllLinkSite(RoutedLinkSite):
    """Judges the links of one Jekyll site."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, JekyllConfig)
        self._config = renderer.config
        self._files = SiteFiles(project, self._config)
        self._doubts = Doubts(project, self._config, self._files)
        self._templates = Templates(project, self._config, self._files)
        self.base_path = normal_route(f"{self._config.text('baseurl')}/")

    def route_of(self, file: str) -> str | None:
        return self._files.rendered_route(file)

    def served_at(self, file: str) -> str | None:
        return self.route_of(file) or self._files.copied_route(file)

    def list_routes(self) -> RouteTable:
        return self._files.table()

    def page(self, path: str) -> Page:
        if self.project.renderers.of(path) is self.renderer:
            return self.project.page(path)
        return self.project.page_as(path, self.renderer)  # such as a README, which is read on GitHub too

    def references(self, path: str) -> Iterator[Reference]:
        for reference in super().references(path):
            if reference.link.kind != "undefined" and liquid.is_in(reference.link.target):
                yield from narrowed(self, reference, self._variables_on(path))
            else:
                yield reference

    def navigation(self) -> Iterator[Reference]:
        return references_outside_markdown(self, self._config, self._files)

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if liquid.is_in(link.target):
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        if link.kind == "label":
            return self.follow_fragment(LinkVerdict(link.label), self.split(link))
        if link.kind in ("source", "nav") and link.label in liquid.FILE_TAGS:
            return self._named_file(page, link)
        if link.kind == "link" and link.line != link.target_line:
            link = link._replace(kind="href")  # jekyll-relative-links reads one line at a time
        return super().judge(page, link)

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        if file != page and link.kind in _MARKDOWN_KINDS:
            link = link._replace(kind="href")  # jekyll-relative-links runs before anything is included
        return super().judge_in_part(page, file, link)

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        """An include that is not read as Markdown may hold the definition, and so may the page that includes this."""
        included = [include.verdict.target or "" for include in self.composition(page).includes]
        texts = [self.project.text_or_nothing(file).lower() for file in included]
        is_included = any(f"[{link.label}]:" in text for text in texts)
        is_partial = self.route_of(page) is None
        has_liquid_definition = any(fits(link.label, name) for name in self.page(page).labels)
        is_written_by_liquid = liquid.OUTPUT in link.label or has_liquid_definition
        if is_included or is_partial or is_written_by_liquid or self.page(page).dynamic:
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return super().judge_undefined(page, link)

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind in ("nav", "route"):
            return self._from_the_top(page, path, may_have_base_path=kind == "nav")
        if kind not in _MARKDOWN_KINDS or not self._rewrites_links_on(page):
            return self._as_browser(page, path, kind)
        is_rooted = path.startswith("/")
        file = self.tree.join(self._config.source if is_rooted else parent(page), path.lstrip("/"))
        if file is None:
            return self._as_browser(page, path, kind)
        as_file = self._served_file(file, LinkStyle.ROOTED if is_rooted else LinkStyle.RELATIVE)
        if as_file.sound:
            return as_file
        verdict = self._as_browser(page, path, kind)
        names_a_file = is_markdown(path) or (kind == "image" and not is_rooted)
        return as_file if verdict.problem and names_a_file else verdict

    def at_route(self, route: str, page: str) -> LinkVerdict:
        verdict = super().at_route(route, page)
        if verdict.problem is not LinkProblem.MISSING:
            return verdict
        return self._doubts.about_route(route) or verdict

    def likely_source(self, route: str, page: str) -> str:
        simplest = super().likely_source(route, page)
        as_it_is = child(self._config.source, route.strip("/"))
        if self.tree.is_file(as_it_is) or self.tree.is_meant_to_be_absent(as_it_is):
            return as_it_is
        folder = self._files.folders_by_route.get(parent(route.strip("/")))
        return child(folder, basename(simplest)) if folder and is_markdown(simplest) else simplest

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        if link.label == "include_relative":
            return IncludeStart(parent(page))
        return IncludeStart(self._config.folder("includes"))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        verdict = super().locate_include(page, file, link)
        if link.label == "include_relative":
            if verdict.problem and self.route_of(page) is None:
                return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        elif verdict.problem and self._config.has_theme and not is_markdown(link.target):
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)  # it may be the theme's
        return verdict

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        file = verdict.target or ""
        if file.endswith(".html") and address.anchor.lower() not in ("", "top"):
            return self._follow_into_html(verdict, file, address.anchor)
        if "redirect_to" in self._files.settings_of(file):
            return verdict._replace(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return super().follow_fragment(verdict, address)

    def has_anchor(self, path: str, anchor: str) -> bool:
        return super().has_anchor(path, anchor) or anchor in self._ids_of_templates(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        composition = self.composition(path)
        if any(part.dynamic for _, part in composition.parts) or anchor.startswith("markdown-toc"):
            return True
        if any(include.verdict.problem is LinkProblem.IGNORED for include in composition.includes):
            return True
        if any(map(self._templates.shows_other_pages, self._included_templates(path))):
            return True
        ids = {name for _, part in composition.parts for name in part.ids}
        if any(fits(anchor, slug) for slug in self.anchors(path) - ids):
            return True
        return self._templates.may_write(anchor, path, ids | self._ids_of_templates(path))

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        if verdict.style is LinkStyle.ROOTED:
            return self._files.spell_source(target, like)
        route = self.served_at(target)
        if route and verdict.detail == _WITHOUT_SLASH:
            return self.spell_route(page, route, f"/{like}").removeprefix("/") or "/"
        first, _, rest = like.removeprefix("/").partition("/")
        if route and like.startswith("/") and self._doubts.is_unstated_base_path(first):
            return f"/{first}{self.spell_route(page, route, f'/{rest}')}"
        if route and verdict.style is LinkStyle.RELATIVE and not self._rewrites_links_on(page):
            return self.spell_route(page, route, like.removesuffix(".md"))
        return super().spell(page, target, like, verdict)

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        return LinkStyle.RELATIVE if kind in _MARKDOWN_KINDS else LinkStyle.ROUTE

    def _variables_on(self, page: str) -> dict[str, Any]:
        """Return what Liquid knows. Without the site's `url`, a link to the site itself is a rooted path."""
        return {"site": {"baseurl": "", **self._config.values, "url": ""}, "page": self._files.settings_of(page)}

    def _named_file(self, page: str, link: Link) -> LinkVerdict:
        """Return the verdict on the argument of `link` or `post_url`."""
        find = self._files.post_named if link.label == "post_url" else self._files.source_named
        file = find(link.target)
        if file is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        verdict = self._served_file(file, LinkStyle.ROOTED)
        if verdict.problem is LinkProblem.MISSING and self._doubts.is_asset_of_the_theme(link.target):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return self.excused(page, link, verdict) if verdict.problem else verdict

    def _served_file(self, file: str, style: LinkStyle) -> LinkVerdict:
        verdict = self.at(file, style)
        if verdict.problem:
            return verdict
        if not self.tree.is_file(file) or not self.served_at(file) or self._files.is_withheld(file):
            return verdict._replace(problem=LinkProblem.UNPUBLISHED, detail="is not a part of the site")
        return verdict

    def _rewrites_links_on(self, page: str) -> bool:
        source = self._files.sources.of(page)
        if source is None or not self._config.uses("relative-links"):
            return False
        return not source.collection or self._config.table("relative_links").get("collections") is True

    def _from_the_top(self, page: str, path: str, *, may_have_base_path: bool) -> LinkVerdict:
        if may_have_base_path and path.startswith(self.base_path or "/"):
            return self.follow(page, path)
        verdict = self.at_route(normal_route(path), page)
        if verdict.sound and not verdict.detail and not path.startswith("/"):
            return verdict._replace(detail=_WITHOUT_SLASH)
        return verdict

    def _as_browser(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        verdict = super().locate(page, path, kind)
        if verdict.problem is LinkProblem.UNPUBLISHED and is_markdown(path):
            return self._doubts.about_link_to_markdown() or verdict
        if not verdict.sound and path.startswith("/"):
            return self._under_another_base_path(page, path) or verdict
        return verdict

    def _under_another_base_path(self, page: str, path: str) -> LinkVerdict | None:
        """Return the verdict on a rooted link that is written for a base path which GitHub Pages sets."""
        if self._config.may_lack_base_path and self.routes.find_served(normal_route(path)):
            return self._doubts.about_base_path()
        first, _, rest = path.removeprefix("/").partition("/")
        if self._doubts.is_unstated_base_path(first):
            return self.at_route(normal_route(rest), page)
        if not self._config.may_have_base_path or first in self._files.folders_by_route or rest in ("", "index.html"):
            return None
        return self._doubts.about_base_path() if self.routes.find_served(normal_route(rest)) else None

    def _follow_into_html(self, verdict: LinkVerdict, file: str, anchor: str) -> LinkVerdict:
        ids = self._templates.ids([file, *self._templates.layout_of(file)])
        if anchor in ids:
            return verdict
        text = self.project.text_or_nothing(file)
        is_plain = text and not liquid.is_in(text) and "<script" not in text and not verdict.detail
        if is_plain and not self._templates.may_write(anchor, file, ids):
            return verdict._replace(problem=LinkProblem.NO_ANCHOR)
        return verdict._replace(unchecked=UncheckedReason.OPAQUE)

    def _ids_of_templates(self, page: str) -> set[str]:
        return self._templates.ids([*self._included_templates(page), *self._templates.layout_of(page)])

    def _included_templates(self, page: str) -> list[str]:
        includes = [include for include in self.composition(page).includes if include.verdict.sound]
        return [include.verdict.target or "" for include in includes if not is_markdown(include.link.target)]
