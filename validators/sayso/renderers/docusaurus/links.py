"""Links on a Docusaurus site: to a source file, to a static file, or to a route."""

import re
from collections.abc import Iterable, Iterator

from sayso.base.paths import child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.docusaurus.config import DocusaurusConfig
from sayso.renderers.docusaurus.routes import Routes
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

_HOME_ALIAS = "@site/"
_FILE_EXTENSION = re.compile(r"\.(?!html$)[A-Za-z]\w{0,7}$")


class DocusaurusLinkSite(LinkSite):
    """Follows links as one Docusaurus site does, in all of its folders."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, DocusaurusConfig)
        self._config = renderer.config
        self._routes = Routes(project, renderer.config)

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        if kind == "include":
            return self._locate_import(page, path)
        names_a_file = kind == "image" or path.startswith("@") or _FILE_EXTENSION.search(path)
        if kind in ("href", "src") or not names_a_file:
            return self._routes.follow(page, path)

        candidates = list(self._candidate_files(page, path))
        for file, style in candidates:
            if not self.tree.is_file(file):
                continue
            if is_markdown(file) and not self._routes.is_page(file):
                return LinkVerdict(file, problem=LinkProblem.UNPUBLISHED, detail="is not a page of the site")
            return LinkVerdict(file, style=style)

        by_route = self._routes.follow(page, path)
        may_be_a_route = kind != "image" and path.startswith("/") and not is_markdown(path)
        if by_route.sound or (by_route.unchecked and may_be_a_route):
            return by_route
        if not candidates:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        file, style = candidates[0]
        return self.at(file, style)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        if like.startswith(_HOME_ALIAS):
            return _HOME_ALIAS + relative(target, self._config.home)
        is_rooted = like.startswith("/")
        for folder in self._routes.static_folders:
            if is_rooted and is_within(target, folder):
                return f"/{relative(target, folder)}"
        if verdict.style is LinkStyle.ROUTE and is_within(target, self._config.docs):
            now_at = verdict.target if verdict.sound and verdict.target else target
            route = self._routes.doc_route(target, now_at=now_at)
            if is_rooted:
                return route
            start = parent(self._routes.served_route(page))
            return relative(route.strip("/"), start.strip("/"))
        if verdict.style is LinkStyle.ROOTED:
            path = relative(target, self._routes.content_root(target))
            return f"/{path}" if is_rooted else path
        path = super().spell(page, target, like, verdict._replace(style=LinkStyle.RELATIVE))
        if path.startswith("@"):  # which would be an alias
            return f"./{path}"
        return path

    def can_name(self, target: str, *, like: str) -> bool:
        for folder in (self._config.docs, *self._routes.static_folders):
            if is_within(like, folder):
                return is_within(target, folder)
        return True

    def shown_at(self, target: str) -> str | None:
        return target

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        verdict = super().follow_fragment(verdict, address)
        if verdict.problem and not self._routes.is_page(verdict.target or ""):
            return LinkVerdict(
                unchecked=UncheckedReason.GENERATED_ANCHOR
            )  # a partial shares the anchors of whatever imports it
        return verdict

    def collect_anchors(self, path: str) -> Iterable[str]:
        for file in self._with_partials(path):
            yield from self.page(file).anchors

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        return any(self.page(file).dynamic for file in self._with_partials(path))

    def references(self, path: str) -> Iterable[Reference]:
        yield from super().references(path)
        for include in self.page(path).includes:
            link = Link.on_line("include", include.target, include.line)
            yield Reference(page=path, file=path, link=link, verdict=self._locate_import(path, include.target))

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        return None  # any page's front matter can claim a route

    def _locate_import(self, page: str, name: str) -> LinkVerdict:
        if name.startswith(_HOME_ALIAS):
            file = self.tree.join(self._config.home, name.removeprefix(_HOME_ALIAS))
        elif name.startswith("."):
            file = self.tree.join(parent(page), name)
        else:
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        if file is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        return self.at(file)

    def _with_partials(self, path: str) -> list[str]:
        """Return the page and every partial that it imports, directly or through others."""
        files = [path]
        seen = {path}
        for file in files:  # the list grows as it is read
            for include in self.page(file).includes:
                verdict = self._locate_import(file, include.target)
                if verdict.sound and verdict.target and verdict.target not in seen:
                    seen.add(verdict.target)
                    files.append(verdict.target)
        return files

    def _candidate_files(self, page: str, path: str) -> Iterator[tuple[str, LinkStyle]]:
        """Yield the files that a path may mean, in the order in which Docusaurus tries them."""
        starts = self._starting_folders(page, path)
        path = path.removeprefix(_HOME_ALIAS)
        for start in starts:
            file = self.tree.join(start, path.lstrip("/"))
            if file is not None:
                is_relative = start == parent(page) and not path.startswith("/")
                yield file, LinkStyle.RELATIVE if is_relative else LinkStyle.ROOTED

    def _starting_folders(self, page: str, path: str) -> list[str]:
        home = self._config.home
        if path.startswith(_HOME_ALIAS):
            return [home]
        content_root = self._routes.content_root(page)
        if path.startswith("/"):
            return [content_root, home] if is_markdown(path) else self._routes.static_folders
        starts = [parent(page)]
        if is_markdown(path) and not path.startswith("."):
            starts += [content_root, home]
        if is_within(page, child(home, "i18n")):  # what is not translated comes from the default language
            starts.append(child(self._config.docs, relative(parent(page), content_root)))
        return starts
