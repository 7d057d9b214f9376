"""Links on a Starlight site. A browser follows them as they are written; only images and imports name files."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.paths import child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind, Page
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.includes import IncludeStart
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import RouteTable, normal_route
from sayso.renderers.settings import how_to_state
from sayso.renderers.site import LinkSite
from sayso.renderers.starlight import routes
from sayso.renderers.starlight.components import Components
from sayso.renderers.starlight.config import StarlightConfig
from sayso.renderers.verdicts import LinkStyle, LinkVerdict, Reference, UncheckedReason

_ADVICE_ON_CODE = "A page with parameters, a plugin or the host may serve this route."


class StarlightLinkSite(RoutedLinkSite):
    """Follows links through the routes of the docs collection."""

    allows_spaces_in_includes = True

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, StarlightConfig)
        self.config = renderer.config
        self.base_path = self.config.base_path
        if self.base_path is None and self.config.rewrites_links:
            self.base_path = "/"  # authors cannot write a path that varies, so the plugin is what adds it
        self._components = Components(project, self.config)
        # The configuration's links are judged as if they stood on these pages, which no site has.
        self._sidebar = child(child(self.config.docs, self.config.default_locale).rstrip("/"), "_sidebar")
        self._redirects = child(self.config.docs, "_redirects")

    def route_of(self, file: str) -> str | None:
        if not routes.is_doc(self.config, file):
            return None
        meta = self.project.page(file).meta if self.tree.is_file(file) else {}
        return routes.route_of_id(self.config, routes.doc_id(self.config, file, meta))

    def list_routes(self) -> RouteTable:
        return routes.list_routes(self.config, self.tree, {file: self.project.page(file).meta for file in self._docs})

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if page == self._sidebar:
            name = child(self.config.default_locale, path.lstrip("/"))
            return self.at_route(normal_route(f"/{name}".removesuffix("/index")), page)
        if kind == "image" and (not path.startswith("/") or self._is_in_hero(page, path)):
            return self._locate_image(page, path)
        if path.startswith("/") and self.base_path is None:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=how_to_state(self.config.file, "base"))
        verdict = super().locate(page, path, kind)
        if not verdict.sound and self.config.rewrites_links:
            return self._as_rewritten(page, path) or verdict
        return verdict

    def at_route(self, route: str, page: str) -> LinkVerdict:
        verdict = super().at_route(route, page)
        if not verdict.problem:
            return verdict
        if route in self._possible_routes:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=_ADVICE_ON_CODE)
        if self.config.advice and "." not in route.rpartition("/")[2]:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=self.config.advice)
        return verdict

    def likely_source(self, route: str, page: str) -> str:
        """Of the sources that a page could have, prefer one that git ignores. Any other file would be in `public`."""
        source = super().likely_source(route, page)
        if not is_markdown(source):
            return child(self.config.public, route.strip("/"))
        _, rest = routes.split_locale(self.config, relative(source, self.config.docs))
        original = child(self.config.docs, child(self.config.default_locale, rest))
        index = child(source.rpartition(".")[0], "index.md")
        return next(filter(self.tree.is_meant_to_be_absent, (source, original, index)), source)

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if link.kind != "nav" or link.label != "directory":
            return super().judge(page, link)
        verdict = LinkSite.locate(self, page, link.target.strip("/"), link.kind)
        if verdict.problem and f"/{link.target}" in self._possible_routes:
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        return self.excused(page, link, verdict)

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        if link.kind == "image":
            return self.judge_from_file(page, file, link)
        return super().judge_in_part(page, file, link)

    def page(self, path: str) -> Page:
        page = self.project.page(path)
        if not page.links or page.links[0].line >= page.body_line:
            return page
        lines = self.project.text_or_nothing(path).split("\n")
        return page._replace(
            links=[_placed(link, lines) if link.line < page.body_line else link for link in page.links]
        )

    def navigation(self) -> Iterator[Reference]:
        for file, link in self.config.navigation:
            page = self._redirects if link.label == "redirect" else self._sidebar
            yield Reference(page=page, file=file, link=link, verdict=self.judge(page, link))

    def include_start(self, page: str, file: str, link: Link) -> IncludeStart:
        prefix, folder = self.config.alias_of(link.target) or ("", parent(file))
        return IncludeStart(folder=folder, prefix=prefix)

    def collect_anchors(self, path: str) -> Iterable[str]:
        """Each imported file counts its repeated headings afresh."""
        return [anchor for _, part in self.composition(path).parts for anchor in part.anchors]

    def may_generate(self, path: str, anchor: str) -> bool:
        if super().may_generate(path, anchor) or self._is_spelt_so_by_some_version(path, anchor):
            return True
        if self._possible_routes.may_replace(self.route_of(path) or ""):
            return True
        files = [file for file, _ in self.composition(path).parts]
        return any(self._components.may_add_anchor(file, anchor) for file in files)

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        if kind == "image" and not is_within(target, self.config.public):
            return LinkStyle.RELATIVE
        return LinkStyle.ROUTE

    def can_name(self, target: str, *, like: str) -> bool:
        is_imported = not is_markdown(like) and self.served_at(like) is None
        return is_imported or super().can_name(target, like=like)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        alias = self.config.alias_of(like)
        if alias and verdict.style is LinkStyle.ROOTED:
            prefix, folder = alias
            return prefix + relative(target, folder)
        return super().spell(page, target, like, verdict)

    def spell_route(self, page: str, route: str, like: str) -> str:
        locale, rest = routes.split_locale(self.config, route.lstrip("/"))
        if page == self._sidebar:
            name = rest.strip("/").removesuffix(".html")
            if not name:
                return "/" if like.startswith("/") else "index"
            return like[: len(like) - len(like.lstrip("/"))] + name + like[len(like.rstrip("/")) :]
        if locale == self.config.default_locale and is_markdown(self.likely_source(route, page)):
            route = "/" + child(self._locale_reached(page, like), rest)  # it may be the fallback for a translation
        return super().spell_route(page, route, like)

    @cached_property
    def _docs(self) -> list[str]:
        return [file for file in self.tree.files_below(self.config.docs) if routes.is_doc(self.config, file)]

    @cached_property
    def _possible_routes(self) -> routes.PossibleRoutes:
        return routes.PossibleRoutes(self.config, self.tree, [self.route_of(file) or "" for file in self._docs])

    def _locale_reached(self, page: str, path: str) -> str:
        if path.startswith("/"):
            route = path.removeprefix(self.base_path or "/")
        else:
            route = self.route_of(page) or ""
        locale, _ = routes.split_locale(self.config, route.lstrip("/"))
        return locale or self.config.default_locale

    def _is_in_hero(self, page: str, path: str) -> bool:
        """The hero's image is imported, so there `/src/` and `/public/` are the project's own folders."""
        facts = self.project.page(page)
        return path.startswith(("/src/", "/public/")) and any(
            link.target == path and link.line < facts.body_line for link in facts.links
        )

    def _locate_image(self, page: str, path: str) -> LinkVerdict:
        beside_the_page = LinkSite.locate(self, page, path, "image")
        alias = self.config.alias_of(path)
        if alias and not beside_the_page.sound:
            prefix, folder = alias
            target = self.tree.join(folder, path.removeprefix(prefix))
            return self.at(target, LinkStyle.ROOTED) if target else beside_the_page
        if beside_the_page.problem and path.startswith(("@", "~", "$")):  # an alias of Vite's, or a package
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return beside_the_page

    def _as_rewritten(self, page: str, path: str) -> LinkVerdict | None:
        """Return the verdict on a link that a plugin gives the base path, or resolves from the page's file."""
        if path.startswith("/") and not is_markdown(path):
            is_below_base = path.startswith(self.base_path or "/")
            return None if is_below_base else self.at_route(normal_route(path), page)
        start = self.config.docs if path.startswith("/") else parent(page)
        file = self.tree.join(start, path.lstrip("/"))
        if file and file.endswith(".md") and not self.tree.is_file(file) and self.tree.is_file(f"{file}x"):
            return LinkVerdict(f"{file}x", unchecked=UncheckedReason.ROUTE)  # the plugin may only drop the ending
        if file is None or not self.tree.is_file(file):
            return None
        if self.route_of(file) is None or path.startswith("/"):
            return LinkVerdict(file, unchecked=UncheckedReason.ROUTE)
        return LinkVerdict(file)

    def _is_spelt_so_by_some_version(self, path: str, anchor: str) -> bool:
        """Versions and settings differ on a last hyphen, and on whether `--` becomes a dash."""
        page = self.page(path)
        for heading, slug in zip(page.headings, page.slugs, strict=True):
            if self.config.dialect.trims_last_hyphen is None and anchor == slug.removesuffix("-"):
                return True
            if "--" in heading.text and anchor.replace("-", "") == slug.replace("-", ""):
                return True
        return False


def _placed(link: Link, lines: list[str]) -> Link:
    """Return a link of the front matter with its column, which YAML's parser does not give."""
    line = lines[link.line - 1]
    after_key = line.find(":") + 1
    column = line.find(link.target, after_key) + 1
    if not column:
        return link._replace(written="")
    return link._replace(column=column, target_column=column)
