"""Links on a MkDocs site: to a source file, which MkDocs rewrites, or else to a URL of the built site."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.generic.links import skeleton
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, MkDocsSite, url_of
from sayso.renderers.mkdocs.snippets import Composition, Snippets
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Address, Problem, Reference, Style, Unchecked, Verdict

_ADDS_PAGES = ("gen-files", "api-autonav", "autoapi", "monorepo", "multirepo", "mkdoxy", "gallery", "coverage")
_FINDS_BY_NAME = ("autolinks", "ezlinks", "roamlinks", "obsidian")
_BUILT = re.compile(r"(?:assets/(?:images|javascripts|stylesheets)/|search/|sitemap\.xml|404\.html|feed_|llms).*")
_NAV_DIRECTIVE = re.compile(r"^(?:\.\.\.|[!*]|/|[a-z][a-z0-9+.-]*:)|\*|/$")


class MkDocsLinkSite(Site):
    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, MkDocsSite)
        self.site = renderer.config
        self._links_to_repository = "sayso" in self.site.plugins
        self._github = Site(project, project.renderers.github)
        self._snippets = Snippets(project, self.site)
        self._compositions: dict[str, Composition] = {}

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> Verdict:
        rooted, rewritten = path.startswith("/"), kind not in ("href", "src")
        source = self.tree.join(self.site.docs, path.lstrip("/")) if rooted else self.tree.join(parent(page), path)
        style = Style.ROOTED if rooted else Style.RELATIVE
        follows_source = rewritten and (not rooted or self.site.absolute_links_are_files)
        if follows_source and source and self._is_published(source):
            return Verdict(source, style=style)
        url = self._url_reached(page, path)
        if url is not None and (served := self._served_at(url)):
            return Verdict(served, style=Style.ROUTE)
        if self._links_to_repository and (in_repository := self._in_repository(page, path, kind)):
            return in_repository
        if reason := self._why_unknowable(path, url, source):
            return Verdict(unchecked=reason)
        if source is None:
            return Verdict(problem=Problem.OUTSIDE)
        verdict = self.at(source, style)
        if verdict.problem:
            return verdict if follows_source else verdict._replace(style=Style.ROUTE)
        if not self.site.publishes(source):
            why = "is left out of the site" if is_within(source, self.site.docs) else "is outside `docs_dir`"
        elif self.tree.is_file(source) and not self._is_published(source):
            why = "is left out in favour of the `index.md` beside it"
        elif self.tree.is_folder(source):
            why = "is a folder, and the site has no page at that URL"
        else:
            why = f"is at another URL there, since MkDocs does not rewrite {'absolute links' if rewritten else 'HTML'}"
            verdict = verdict._replace(style=Style.RELATIVE if rewritten else Style.ROUTE)
        return verdict._replace(problem=Problem.UNPUBLISHED, detail=why)

    def spell(self, page: str, target: str, like: str, verdict: Verdict) -> str:
        if verdict.style is Style.ROOTED and self.site.absolute_links_are_files:
            return f"/{relative(target, self.site.docs)}"
        if verdict.style is not Style.ROUTE:
            return super().spell(page, target, like, verdict)
        url = self.url_of(target)
        if like.startswith("/"):
            return (self.site.base_path or "/") + url
        return relative(url.rstrip("/"), parent(self.url_of(page))) + "/" * (not url or url.endswith("/"))

    def url_of(self, path: str) -> str:
        """From the top of the site, without a leading slash."""
        return url_of(relative(path, self.site.docs), directory_urls=self.site.directory_urls)

    def shown_at(self, target: str) -> str | None:
        return self._github.shown_at(target) if self.tree.is_folder(target) else target

    def follow_fragment(self, verdict: Verdict, address: Address) -> Verdict:
        shown = self.shown_at(verdict.target or "") or ""
        if self._links_to_repository and not self.site.publishes(shown):
            return self._github.follow_fragment(verdict, address)
        return super().follow_fragment(verdict, address)

    def collect_anchors(self, path: str) -> Iterable[str]:
        page = self.page(path)
        if not (page.includes or self.site.appended):
            return (*page.slugs, *page.ids)
        whole = self._composition(path)
        return (*self.site.dialect.slugs(whole.headings), *(name for _, part in whole.parts for name in part.ids))

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        whole = self._composition(path)
        if any(part.dynamic for _, part in whole.parts) or any(verdict.unchecked for *_, verdict in whole.includes):
            return True
        if anchor.startswith(("__", "fnref", "tag:")) or anchor in ("only-light", "only-dark"):
            return True
        if self.site.slugify is None:
            return not anchor.isascii() or skeleton(anchor) in map(skeleton, self.anchors(path))
        named_tabs = any("slugify" in options for name, options in self.site.extensions.items() if "tab" in name)
        return named_tabs and bool(re.search(r'===[+!]* +"|/// tab', self.project.text_or_nothing(path)))

    def references(self, path: str) -> Iterable[tuple[str, Link, Verdict]]:
        if not (self.page(path).includes or self.site.appended):
            yield from super().references(path)
            return
        whole = self._composition(path)
        yield from whole.includes
        defined = {label for _, part in whole.parts for label in part.labels}
        wanted = {link.label for _, part in whole.parts for link in part.links if link.kind == "undefined"}
        for file, part in whole.parts:
            for link in part.links:
                if link.kind == "undefined":
                    if link.label not in defined:
                        yield file, link, self.undefined(path, link)
                elif link.kind == "unused" and link.label in wanted:
                    yield file, (used := link._replace(kind="link")), self.judge(path, used)
                elif link.kind != "unused" or file == path:
                    yield file, link, self.judge(path, link)

    def undefined(self, page: str, link: Link) -> Verdict:
        if self.site.uses("autorefs", "mkdocstrings") or self.page(page).dynamic:
            return Verdict(unchecked=Unchecked.GENERATED_ANCHOR)
        return super().undefined(page, link)

    def navigation(self) -> Iterator[Reference]:
        top_page = child(self.site.docs, "index.md")  # the navigation's paths start where this one's do
        for link in self.site.nav:
            if _NAV_DIRECTIVE.search(link.target):
                verdict = Verdict(unchecked=Unchecked.EXTERNAL if "://" in link.target else Unchecked.ROUTE)
            elif any(is_within(link.target, folder) for folder in self.site.also_published):
                verdict = Verdict(unchecked=Unchecked.GENERATED_PAGE)
            else:
                verdict = self.judge(top_page, link)
            yield Reference(top_page, self.site.file, link, verdict)

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        files = super().inputs(page, references)
        if files is None or "pymdownx.snippets" not in self.site.extensions:
            return files
        for whole in [self._composition(path) for path in (page, *files) if is_markdown(path)]:
            files |= {file for file, _ in whole.parts}
            files |= {verdict.target for *_, verdict in whole.includes if verdict.target}
        return files

    def _composition(self, path: str) -> Composition:
        if path not in self._compositions:
            self._compositions[path] = self._snippets.compose(path, self.page(path))
        return self._compositions[path]

    def _in_repository(self, page: str, path: str, kind: LinkKind) -> Verdict | None:
        """Sayso's plugin makes whatever works on GitHub work on the site, and adds pages of its own."""
        verdict = self._github.locate(page, path, kind)
        if verdict.sound:
            return verdict
        sought = relative(verdict.target or "", self.site.docs)
        generated = sought == "index.md" or is_within(sought, GENERATED_FOLDER)
        return Verdict(unchecked=Unchecked.GENERATED_PAGE) if generated else None

    def _is_published(self, file: str) -> bool:
        gives_way = basename(file) == "README.md" and self.tree.is_file(child(parent(file), "index.md"))
        return self.tree.is_file(file) and self.site.publishes(file) and not gives_way

    def _url_reached(self, page: str, path: str) -> str | None:
        """What a browser asks for, from the top of the site. None is beyond it."""
        base = self.site.base_path or "/"
        url = posixpath.normpath(path if path.startswith("/") else f"{base}{parent(self.url_of(page))}/{path}")
        url = f"/{url.lstrip('/')}"
        return url[len(base) :] if f"{url}/".startswith(base) else None

    def _served_at(self, url: str) -> str | None:
        stem = url.removesuffix("index.html").rstrip("/").removesuffix(".html")
        for name in (url, f"{stem}.md", *(child(stem, index) for index in ("index.md", "README.md", "index.html"))):
            file = child(self.site.docs, name)
            if self._is_published(file):
                own = self.url_of(file)
                if url in (own.rstrip("/"), f"{own}index.html", own.removesuffix("index.html").rstrip("/")):
                    return file
        return None

    def _why_unknowable(self, path: str, url: str | None, source: str | None) -> Unchecked | None:
        site, by_url = self.site, not is_markdown(path)
        if source and self.tree.is_file(source):
            return None
        if url is None:
            return Unchecked.FOREIGN if by_url else None
        if path.startswith("/") and site.base_path is None and "/" in url and self._served_at(url.partition("/")[2]):
            return Unchecked.FOREIGN  # the first part may be where the site is served
        redirects = site.plugins.get("redirects", {}).get("redirect_maps")
        redirected = isinstance(redirects, dict) and {f"{url}.md", f"{url}/index.md"} & redirects.keys()
        if _BUILT.fullmatch(url) or redirected or (by_url and self._in_blog(url)):
            return Unchecked.GENERATED_PAGE
        if site.uses(*_FINDS_BY_NAME, "i18n") and basename(path).partition(".")[0] in self._stems:
            return Unchecked.ROUTE
        adds_pages = site.uses(*_ADDS_PAGES) or bool(site.settings.get("hooks"))
        if adds_pages and source and is_within(source, site.docs):
            folder = parent(source) if "." in basename(source) else source
            return None if self.tree.is_folder(folder) else Unchecked.GENERATED_PAGE
        return None

    def _in_blog(self, url: str) -> bool:
        blog = self.site.plugins.get("blog")
        return blog is not None and is_within(url, str(blog.get("blog_dir", "blog")).strip("./"))

    @cached_property
    def _stems(self) -> set[str]:
        return {basename(path).partition(".")[0] for path in self.tree.below(self.site.docs)}
