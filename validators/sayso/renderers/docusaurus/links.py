"""Links on a Docusaurus site: to a source file, to a static file, or to a route."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.docusaurus.config import DocusaurusConfig
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Address, Problem, Reference, Style, Unchecked, Verdict

# `01-intro` loses its number; a date or a version, `2024-01-05-x` or `1.2-x`, keeps it.
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_BUILT_ROUTE = re.compile(r"/(?:blog|search|sitemap\.xml)(?:/|$)|.*/(?:category|tags)(?:/|$)")
_VERSION = re.compile(r"/(?:next|v?\d[\w.]*)(?:/|$)")
_HAS_EXTENSION = re.compile(r"\.(?!html$)[A-Za-z]\w{0,7}$")


class DocusaurusLinkSite(Site):
    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, DocusaurusConfig)
        self.site = renderer.config

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> Verdict:
        if kind == "include":
            return self._imported(page, path)
        if kind in ("href", "src") or not (kind == "image" or path.startswith("@") or _HAS_EXTENSION.search(path)):
            return self._by_route(page, path)
        candidates = list(self._files_meant(page, path))
        for file, style in candidates:
            if self.tree.is_file(file):
                if is_markdown(file) and not self._is_page(file):
                    return Verdict(file, Problem.UNPUBLISHED, detail="is not a page of the site")
                return Verdict(file, style=style)
        by_route = self._by_route(page, path)
        if by_route.sound or (by_route.unchecked and kind != "image" and path[0] == "/" and not is_markdown(path)):
            return by_route
        return self.at(*candidates[0]) if candidates else Verdict(problem=Problem.OUTSIDE)

    def spell(self, page: str, target: str, like: str, verdict: Verdict) -> str:
        if like.startswith("@site/"):
            return f"@site/{relative(target, self.site.home)}"
        for folder in self._static:
            if like.startswith("/") and is_within(target, folder):
                return f"/{relative(target, folder)}"
        if verdict.style is Style.ROUTE and is_within(target, self.site.docs):
            own = verdict.target if verdict.sound and verdict.target else target
            route = self._doc_route(target, own)
            return route if like.startswith("/") else relative(route.strip("/"), parent(self._route(page)).strip("/"))
        if verdict.style is Style.ROOTED:
            return "/" * like.startswith("/") + relative(target, self._content_root(target))
        return super().spell(page, target, like, verdict._replace(style=Style.RELATIVE))

    def shown_at(self, target: str) -> str | None:
        return target

    def follow_fragment(self, verdict: Verdict, address: Address) -> Verdict:
        verdict = super().follow_fragment(verdict, address)
        if verdict.problem and not self._is_page(verdict.target or ""):
            return Verdict(unchecked=Unchecked.GENERATED_ANCHOR)  # a partial shares the anchors of whatever imports it
        return verdict

    def collect_anchors(self, path: str) -> Iterable[str]:
        return (name for part in self._with_partials(path) for name in (*self.page(part).slugs, *self.page(part).ids))

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        return any(self.page(part).dynamic for part in self._with_partials(path))

    def references(self, path: str) -> Iterable[tuple[str, Link, Verdict]]:
        yield from super().references(path)
        for include in self.page(path).includes:
            verdict = self._imported(path, include.target)
            yield path, Link("include", include.target, include.line, 1, include.line, 1, include.target), verdict

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        return None  # any page's front matter can claim a route

    def _imported(self, page: str, name: str) -> Verdict:
        if name.startswith("@site/"):
            file = self.tree.join(self.site.home, name.removeprefix("@site/"))
        elif name.startswith("."):
            file = self.tree.join(parent(page), name)
        else:
            return Verdict(unchecked=Unchecked.ROUTE)
        return Verdict(problem=Problem.OUTSIDE) if file is None else self.at(file)

    def _with_partials(self, path: str) -> list[str]:
        parts = [path]
        for part in parts:  # the list grows as it is read
            verdicts = (self._imported(part, include.target) for include in self.page(part).includes)
            parts += {v.target: None for v in verdicts if v.sound and v.target and v.target not in parts}
        return parts

    def _files_meant(self, page: str, path: str) -> Iterator[tuple[str, Style]]:
        home, roots = self.site.home, [self._content_root(page), self.site.home]
        if path.startswith("@site/"):
            starts, path = [home], path.removeprefix("@site/")
        elif path.startswith("/"):
            starts = roots if is_markdown(path) else self._static
        else:
            starts = [parent(page), *(roots if is_markdown(path) and not path.startswith(".") else ())]
            if is_within(page, child(home, "i18n")):  # what is not translated comes from the default language
                starts.append(child(self.site.docs, relative(parent(page), self._content_root(page))))
        for start in starts:
            if (file := self.tree.join(start, path.lstrip("/"))) is not None:
                yield file, Style.RELATIVE if start == parent(page) and not path.startswith("/") else Style.ROOTED

    def _content_root(self, page: str) -> str:
        inside = relative(page, self.site.home).split("/")
        depth = {"versioned_docs": 2, "i18n": 4, "src": 2, "blog": 1}.get(inside[0])
        return child(self.site.home, "/".join(inside[:depth])) if depth else self.site.docs

    def _is_page(self, file: str) -> bool:
        on_site = self.project.renderers.of(file).config == self.site
        return on_site and "/_" not in f"/{relative(file, self._content_root(file))}"

    def _by_route(self, page: str, path: str) -> Verdict:
        site = self.site
        if not path.startswith("/") and not (is_within(page, site.docs) and self._is_page(page)):
            return Verdict(unchecked=Unchecked.ROUTE)
        route = path if path.startswith("/") else f"{parent(self._route(page))}/{path}"
        route = posixpath.normpath(f"/{route.lstrip('/')}")
        for candidate in (route, f"/{route.removeprefix(site.base_url).lstrip('/')}"):
            if file := self._routes.get(candidate.removesuffix(".html").rstrip("/")):
                return Verdict(file, style=Style.ROUTE)
            for folder in self._static:
                if self.tree.is_file(file := folder + candidate) or self.tree.is_file(file := f"{file}/index.html"):
                    return Verdict(file, style=Style.ROUTE)
        inside = route.removeprefix(site.docs_route)
        among_docs = bool(site.docs_route) and is_within(route, site.docs_route)
        if route == "/" or _BUILT_ROUTE.match(route) or (site.generates_docs if among_docs else site.has_plugins):
            return Verdict(unchecked=Unchecked.ROUTE)
        if self.tree.is_file(child(site.home, "versions.json")) and (among_docs or _VERSION.match(inside)):
            return Verdict(unchecked=Unchecked.ROUTE)
        if self.tree.is_folder(child(site.home, f"i18n/{route.split('/')[1]}")) or route in self._generated_indexes:
            return Verdict(unchecked=Unchecked.ROUTE)
        return Verdict(problem=Problem.MISSING, style=Style.ROUTE, detail=route)

    def _route(self, page: str) -> str:
        route = self._doc_route(page, page)
        return f"{route.rstrip('/')}/" if self.site.trailing_slash else route

    def _doc_route(self, path: str, content: str) -> str:
        """The route that the document now at `content` has at `path`."""
        meta = self.page(content).meta if self.tree.is_file(content) else {}
        *folders, name = posixpath.splitext(relative(path, self.site.docs))[0].split("/")
        is_index = name.lower() in ("index", "readme", *(folder.lower() for folder in folders[-1:]))
        if meta.get("parse_number_prefixes") is not False:
            *folders, name = (_NUMBER_PREFIX.sub("", part) for part in (*folders, name))
        last = str(meta.get("slug") or ("" if is_index else meta.get("id") or name))
        route = posixpath.normpath(posixpath.join("/", *folders, last)).rstrip("/")
        return self.site.docs_route + route + "/" * (not last or last.endswith("/"))

    @cached_property
    def _static(self) -> list[str]:
        return [child(self.site.home, posixpath.normpath(folder)) for folder in self.site.static]

    @cached_property
    def _routes(self) -> dict[str, str]:
        docs = (path for path in self.tree.below(self.site.docs) if is_markdown(path) and self._is_page(path))
        routes = {self._doc_route(path, path).rstrip("/"): path for path in docs}
        pages = child(self.site.home, "src/pages")
        for path in self.tree.below(pages):
            routes[posixpath.splitext(path.removeprefix(pages))[0].removesuffix("/index")] = path
        return routes

    @cached_property
    def _generated_indexes(self) -> set[str]:
        """A sidebar category may have a page of its own, at a slug that its definition names."""
        names = (p for p in self.tree.below(self.site.home) if basename(p).startswith(("sidebars", "_category_")))
        sources = " ".join(self.project.text_or_nothing(path) for path in names)
        slugs = re.findall(r"""slug['"]?\s*:\s*['"]?([\w/.-]+)""", sources)
        return {f"{self.site.docs_route}/{slug.strip('/')}" for slug in slugs}
