"""Links in an mdBook, which turns `.md` into `.html` without looking for the file."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from sayso.base.paths import child, is_markdown, is_within, parent, relative, stem
from sayso.markdown.page import Include, Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.mdbook import syntax
from sayso.renderers.mdbook.config import BookConfig, Redirect, listed_chapters
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import RouteTable, normal_route
from sayso.renderers.settings import where_to_state
from sayso.renderers.site import LinkSite
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkVerdict, Reference, UncheckedReason

_IN_EVERY_BOOK = ("/print.html", "/toc.html", "/404.html", "/favicon.svg", "/favicon.png")
_UNLISTED = "is not listed in `SUMMARY.md`"
_DOWNLOADS = (".pdf", ".epub", ".zip")
_SIGN_OF_A_PATH = re.compile(r"/|\.(?:md|html|png|svg|jpe?g|gif|webp|pdf)$")


class BookLinkSite(RoutedLinkSite):
    """Follows links between the chapters that `SUMMARY.md` lists."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, BookConfig)
        self.config = renderer.config
        self.base_path = self._top = self.config.base_path or "/"

    @cached_property
    def chapters(self) -> dict[str, str]:
        """The route of each chapter. Where a build step writes the summary, every page counts as one."""
        is_generated = any("summary" in name for name in self.config.unknown_preprocessors)
        files = listed_chapters(self.tree, self.config)
        if is_generated or not files:
            files += self.own_pages()
        return {file: self._built_route(file) for file in files if is_within(file, self.config.source)}

    def route_of(self, file: str) -> str | None:
        if is_markdown(file) and is_within(file, self.config.source):
            return self._built_route(file)
        return None

    def list_routes(self) -> RouteTable:
        table = RouteTable(self.tree)
        table.add_folder("/", self.config.source)
        for file, route in self.chapters.items():
            table.add_page(route, file)
        for file in self.own_pages():
            table.add_withheld(self._built_route(file), file, _UNLISTED)
        table.add_redirect("/index.html", next(iter(self.chapters.values()), ""))
        for route in _IN_EVERY_BOOK:
            table.add_generated(route)
        for redirect in self.config.redirects:
            if not redirect.anchor:
                table.add_redirect(redirect.route, self._destination(redirect))
        return table

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if page == self.config.summary:
            return LinkSite.locate(self, page, path, kind)
        is_rewritten = ".md" in path and kind not in ("src", "nav")
        address = path.rpartition(".md")[0] + ".html" if is_rewritten else path
        verdict = self._follow_within_book(page, address)
        if verdict.sound and verdict.target and not self.tree.is_file(verdict.target):
            # The summary's entry is reported. The build makes an empty chapter, or a step before it writes one.
            return verdict._replace(unchecked=UncheckedReason.GENERATED_PAGE)
        if kind == "nav" and not verdict.sound and path.startswith("/") and not path.startswith(self._top):
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        if verdict.sound or kind == "nav":
            return verdict

        in_repository = LinkSite.locate(self, page, path, kind)
        if in_repository.sound and page not in self.chapters:
            return in_repository  # a page that is not built is read there
        if verdict.unchecked and self.tree.is_file(in_repository.target) and not path.endswith(".html"):
            verdict = in_repository._replace(problem=LinkProblem.UNPUBLISHED, detail="is outside the book's folder")
        elif verdict.unchecked is UncheckedReason.BEYOND and not path.startswith("/"):
            verdict = verdict._replace(target=in_repository.target)  # so that a move keeps the link's aim
        return self._unless_added_by_the_build(verdict, path)

    def likely_source(self, route: str, page: str) -> str:
        if route.endswith("/"):
            route += "index.html"
        return super().likely_source(route, page)

    def excerpt(self, text: str, include: Include) -> str | None:
        return syntax.excerpt(text, include.part)

    def collect_anchors(self, path: str) -> Iterable[str]:
        route = self.route_of(path)
        redirected = [redirect.anchor for redirect in self.config.redirects if redirect.route == route]
        return [*super().collect_anchors(path), *redirected]

    def may_generate(self, path: str, anchor: str) -> bool:
        if self.config.dialect.admonish and anchor.startswith("admonition"):
            return True
        if self._is_anchor_of_older_versions(path, anchor):
            return True
        composition = self.composition(path)
        verdicts = [include.verdict for include in composition.includes if is_markdown(include.link.target)]
        if any(verdict.unchecked or verdict.problem is LinkProblem.IGNORED for verdict in verdicts):
            return True
        if not self.config.unknown_preprocessors:
            return False
        first_word, _, _ = anchor.partition("-")
        names_a_tag = f"<{first_word.capitalize()} " in self.project.text_or_nothing(path)  # `<Listing>`, `#listing-3`
        is_no_slug = anchor != self.renderer.dialect.slug(anchor)
        return names_a_tag or is_no_slug or any(part.dynamic for _, part in composition.parts)

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        if self.config.unknown_preprocessors:
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE, detail=self._preprocessor_advice)
        return super().judge_undefined(page, link)

    def navigation(self) -> Iterator[Reference]:
        """Yield the destination of each redirect, as a link on the page that the redirect replaces."""
        for redirect in self.config.redirects:
            if redirect.link and not is_external(redirect.to):
                page = self.likely_source(redirect.route, "")
                verdict = self.judge(page, redirect.link)
                yield Reference(page=page, file=self.config.file, link=redirect.link, verdict=verdict)

    def is_read_alone(self, file: str) -> bool:
        return file in self.chapters

    def spell_include(self, reference: Reference, moved: Callable[[str], str]) -> str | None:
        path = super().spell_include(reference, moved)
        if path and not reference.link.target.startswith("./"):
            return path.removeprefix("./")
        return path

    def spell_route(self, page: str, route: str, like: str) -> str:
        path = super().spell_route(page, route, like)
        if like.endswith(".md") and path.endswith(".html"):
            return path.removesuffix(".html") + ".md"
        if path == "index.html" and not like.endswith(".html"):
            return "./"
        return path

    def _built_route(self, file: str) -> str:
        name = stem(file)
        if self.config.readme_is_index and name.lower() == "readme":
            name = "index"
        return "/" + relative(child(parent(file), f"{name}.html"), self.config.source)

    def _follow_within_book(self, page: str, address: str) -> LinkVerdict:
        """Return where an address leads. What lies beside the book on its host is unknown."""
        if not address.startswith("/"):
            source_path = posixpath.normpath(child(parent(relative(page, self.config.source)), address))
            if not is_within(source_path, ""):
                return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        verdict = self.follow(page, address)
        may_leave_the_book = address.startswith("/") and self.config.base_path is None
        if may_leave_the_book and verdict.problem and not self.tree.is_folder(parent(verdict.target or "")):
            advice = f"Set `site-url` under `[output.html]` in {self.config.file}, to say where the book is served."
            return LinkVerdict(unchecked=UncheckedReason.BEYOND, detail=advice)
        return verdict

    def _unless_added_by_the_build(self, verdict: LinkVerdict, path: str) -> LinkVerdict:
        """Return a dead link as unchecked if another renderer may write its target, or a preprocessor rewrite it."""
        if verdict.problem is LinkProblem.MISSING and self.config.has_other_outputs and path.endswith(_DOWNLOADS):
            return verdict._replace(problem=None, unchecked=UncheckedReason.GENERATED_PAGE)
        is_settled = not verdict.problem or verdict.detail == _UNLISTED or "{{" in path
        if is_settled or not self.config.unknown_preprocessors:
            return verdict
        if verdict.problem is LinkProblem.UNPUBLISHED or not _SIGN_OF_A_PATH.search(path):
            return verdict._replace(problem=None, unchecked=UncheckedReason.ROUTE, detail=self._preprocessor_advice)
        return verdict

    def _destination(self, redirect: Redirect) -> str:
        """Return the route to which a redirect leads, or "" if that is outside the book."""
        start = posixpath.dirname(self._top + redirect.route.lstrip("/"))
        path = normal_route(posixpath.join(start, LinkAddress.of(redirect.to).path))
        if is_external(redirect.to) or not path.startswith(self._top):
            return ""
        return "/" + path.removeprefix(self._top)

    def _is_anchor_of_older_versions(self, path: str, anchor: str) -> bool:
        """Before 0.5, an HTML heading got an anchor, dashes stayed, and so did capitals beyond ASCII."""
        if anchor.isascii() and not anchor.islower():
            return False
        on_github = self.project.page_as(path, self.project.renderers.github)
        return anchor.lower() in on_github.slugs

    @property
    def _preprocessor_advice(self) -> str:
        name = self.config.unknown_preprocessors[0]
        return (
            f"The preprocessor `{name}` may rewrite links and add anchors. If none does, state "
            f"`preprocessors = []` {where_to_state(self.config.file)}."
        )
