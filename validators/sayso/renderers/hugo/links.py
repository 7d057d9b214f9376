"""Links as a built Hugo site has them: URLs, unless a `ref` or a render hook looks them up in the content."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from urllib.parse import unquote

from sayso.base.paths import basename, child, is_markdown, parent
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.hugo import anchors, navigation
from sayso.renderers.hugo.config import HugoConfig
from sayso.renderers.hugo.content import Content, Node
from sayso.renderers.hugo.hooks import ANY_REWRITING, NO_REWRITING, Rewriting, rewriting_of
from sayso.renderers.hugo.includes import Includes
from sayso.renderers.hugo.lookup import Lookup
from sayso.renderers.hugo.names import RESOURCE_ENDING, Names
from sayso.renderers.hugo.served import HugoRoutes
from sayso.renderers.hugo.syntax import ARGUMENT
from sayso.renderers.hugo.urls import Urls
from sayso.renderers.routed_site import RoutedLinkSite
from sayso.renderers.routes import normal_route
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

# The end of a `ref` that a fragment follows.
_END_OF_REF = re.compile(r"""["`][^#]*+(?=#)|(?<!\s)\s*+[>%]\}\}/?(?=#)""")
_LEADING_PARAMETER = re.compile(r'\{\{[<%] *+_?param ++"?(?P<name>[\w.-]++)')
_WITHOUT_LANGUAGE = "without its language"  # the `detail` of a sound verdict on a route that a template completes


class HugoLinkSite(RoutedLinkSite):
    """Follows the links of one Hugo site."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, HugoConfig)
        self._config = renderer.config
        self.base_path = self._config.base_path
        self._content = Content(project, self._config)
        self._urls = Urls(self._config, self._content)
        self._lookup = Lookup(self._content)
        self._names = Names(self.tree, self._config, self._content, self._lookup)
        self._includes = Includes(self.tree, self._config, self._content, self._lookup)
        self._rewritings = {element: rewriting_of(self._config, element) for element in ("link", "image")}
        self._page_routes: dict[str, str | None] = {}

    def route_of(self, file: str) -> str | None:
        if file not in self._page_routes:
            node = self._content.node_of(file)
            is_page = node and node.kind != "resource" and not self._content.is_in_bundle(node)
            self._page_routes[file] = None
            if node and is_page and self._content.is_rendered(node):
                self._page_routes[file] = self._urls.of(node)
        return self._page_routes[file]

    def served_at(self, file: str) -> str | None:
        node = self._content.node_of(file)
        if node and node.kind == "resource":
            return self._urls.of(node)
        return super().served_at(file)

    def list_routes(self) -> HugoRoutes:
        return self._table

    def split(self, link: Link) -> LinkAddress:
        if link.kind != "source":
            return super().split(link)
        end = _END_OF_REF.search(link.target, 0, link.target.rfind("#") + 1)
        if end:
            return LinkAddress(path=link.target[: end.start()], query=end[0], fragment=link.target[end.end() :])
        return super().split(link)

    def judge(self, page: str, link: Link) -> LinkVerdict:
        """A link's label says how it is written, and so decides how it is followed."""
        address = self.split(link)
        if "{{" in link.target:
            return self._with_shortcode(page, link.target)
        if not address.path or address.path.startswith(self.project.config.foreign):
            return super().judge(page, link)
        verdict, doubt = self._locate_link(page, unquote(address.path), link)
        if link.kind != "nav" and verdict.style is not LinkStyle.ROUTE:
            verdict = self._if_rendered(verdict)
        if address.fragment and verdict.sound and link.kind not in ("image", "src"):
            verdict = self.follow_fragment(verdict, address)
        if verdict.problem:
            return self.excused(page, link, verdict)
        if doubt and verdict.sound:
            return verdict._replace(unchecked=UncheckedReason.ROUTE, detail=doubt)
        return verdict

    def judge_in_part(self, page: str, file: str, link: Link) -> LinkVerdict:
        """What an included page looks up may start at that page, as with `RenderShortcodes`."""
        verdict = super().judge_in_part(page, file, link)
        if verdict.problem and file != page and link.kind != "undefined":
            from_part = self.judge(file, link)
            if from_part.sound and from_part.style is not LinkStyle.ROUTE:
                return from_part
        return verdict

    def follow(self, page: str, path: str) -> LinkVerdict:
        if self._config.is_multihost and path.startswith("/"):
            path = f"/{self._content.place_of(page).language}{path}"
        verdict = super().follow(page, path)
        options = self._config.options
        adds_base_path = options.flag("canonifyURLs") or options.flag("relativeURLs")
        if adds_base_path and path.startswith("/") and not f"{path}/".startswith(self._config.base_path):
            return self.at_route(normal_route(path), page)
        return verdict

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        """Neither an alias nor the host's redirect supplies an anchor that the page at its end lacks."""
        followed = super().follow_fragment(verdict._replace(detail=""), address)
        return followed._replace(detail=followed.detail or verdict.detail)

    def excused(self, page: str, link: Link, verdict: LinkVerdict) -> LinkVerdict:
        if self._is_withheld(page) and self._is_withheld(verdict.target):  # the two may be published together
            return verdict._replace(problem=None, unchecked=UncheckedReason.ROUTE, detail="")
        if link.label == ARGUMENT and verdict.problem is not LinkProblem.NO_ANCHOR and self._has_namesake(link):
            advice = "A shortcode's template decides where the path in its argument starts."
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE, detail=advice)
        if link.label.startswith(f"{navigation.IN_TEMPLATE} ") and self._may_start_elsewhere(link):
            advice = "The page that uses a template decides where the path of its `ref` starts."
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE, detail=advice)
        return super().excused(page, link, verdict)

    def likely_source(self, route: str, page: str) -> str:
        path = route.strip("/")
        language = self._config.default_language
        if path.partition("/")[0] in map(self._config.prefix, self._config.languages) and path:
            language, _, path = path.partition("/")
        if not RESOURCE_ENDING.search(path):
            name = path.removesuffix(".html").removesuffix(".md") or "_index"
            return self._content.file_for(language, f"{name}.md")
        in_content = self._content.file_for(language, path)
        copied = next(self.routes.copied_to(route), in_content)
        if "/" in path and self.tree.is_folder(parent(in_content)) and not self.tree.is_folder(parent(copied)):
            return in_content
        return copied

    def may_generate(self, path: str, anchor: str) -> bool:
        if self._has_unknown_text(path):
            return True
        templates = self._config.templates
        node = self._content.place_of(path)
        front_matter = self._content.options(node)
        if anchors.comes_from_layout(anchor, node, front_matter, templates):
            return True
        if any(self.has_anchor(file, anchor) for file in anchors.files_shown_by_layout(node, front_matter, templates)):
            return True
        for file, part in self.composition(path).parts:
            text = self.project.text_or_nothing(file)
            if anchors.comes_from_shortcode(anchor, part, text, templates):
                return True
            if anchors.comes_from_heading(anchor, part, text, self.renderer.dialect):
                return True
        return False

    def navigation(self) -> Iterator[Reference]:
        home_page = child(self.renderer.folder, "_index.md")
        menus = navigation.menu_links(self.tree, self._config, self._content)
        redirects = navigation.redirect_links(self.tree, self._table.host_redirects)
        for file, link in (*menus, *redirects, *navigation.template_links(self.tree, self._config)):
            yield Reference(page=home_page, file=file, link=link, verdict=self.judge(home_page, link))

    def locate_include(self, page: str, file: str, link: Link) -> LinkVerdict:
        return self._includes.locate(page, file, link)

    def spell_include(self, reference: Reference, moved: Callable[[str], str]) -> str | None:
        return self._includes.spell(reference, moved)

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        return LinkStyle.RELATIVE if kind == "source" else LinkStyle.ROUTE

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        node = self._content.node_of(target)
        if node and verdict.style is not LinkStyle.ROUTE:
            return self._lookup.spell(self._content.place_of(page), node, like, verdict.style)
        path = super().spell(page, target, like, verdict)
        language_prefix = f"/{self._config.prefix(node.language if node else self._content.place_of(page).language)}/"
        if verdict.detail == _WITHOUT_LANGUAGE or (self._config.is_multihost and path.startswith(language_prefix)):
            path = "/" + path.removeprefix(language_prefix).lstrip("/")
        return path

    @cached_property
    def _table(self) -> HugoRoutes:
        return HugoRoutes(self.tree, self._config, self._content, self._urls)

    @cached_property
    def _file_names(self) -> set[str]:
        return {basename(file) for file in self.tree.files}

    def _has_namesake(self, link: Link) -> bool:
        """Return whether some file or page, wherever it is, has the last name of a link's path."""
        name = basename(unquote(self.split(link).path).rstrip("/"))
        return name in self._file_names or bool(self._content.named(self._config.default_language, name))

    def _may_start_elsewhere(self, link: Link) -> bool:
        return not link.target.startswith("/") and self._has_namesake(link)

    def _has_unknown_text(self, path: str) -> bool:
        """Return whether a page includes a file that could not be read, other than as code."""
        composition = self.composition(path)
        as_text = {include.target for _, part in composition.parts for include in part.includes if not include.in_code}
        verdicts = [include.verdict for include in composition.includes if include.link.target in as_text]
        return any(verdict.unchecked or verdict.problem is LinkProblem.IGNORED for verdict in verdicts)

    def _if_rendered(self, verdict: LinkVerdict) -> LinkVerdict:
        """Hugo finds a page that it does not render by its name, and then writes a link that leads nowhere."""
        node = self._content.node_of(verdict.target or "")
        if not verdict.sound or node is None or node.kind == "resource" or self._content.is_rendered(node):
            return verdict
        at_its_route = self.routes.find(self._urls.glob_of(node))
        if at_its_route and not at_its_route.problem:  # a redirect or another file takes its place
            return verdict
        return verdict._replace(problem=LinkProblem.UNPUBLISHED, detail="is not rendered as a page")

    def _is_withheld(self, file: str | None) -> bool:
        node = self._content.node_of(file or "")
        return bool(node and self._content.why_withheld(node))

    def _with_shortcode(self, page: str, target: str) -> LinkVerdict:
        """Return the verdict on a link whose target a shortcode completes, most often with another site's URL."""
        parameter = _LEADING_PARAMETER.match(target)
        if parameter:
            name = parameter["name"]
            front_matter = self._content.options(self._content.place_of(page))
            if "://" in (front_matter.text(name) or self._config.options.text(f"params.{name}")):
                return LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)

    def _locate_link(self, page: str, path: str, link: Link) -> tuple[LinkVerdict, str]:
        """Return what a path leads to, and why it may not do so after all."""
        here = self._content.place_of(page)
        form, _, language = link.label.partition(" ")
        if link.kind == "source":
            return self._names.in_ref(here._replace(language=link.label or here.language), path), ""
        if link.kind == "nav":
            return self._at_navigation(form, language, page, path), ""
        rewriting = self._rewriting_of(link)
        as_url = self.locate(page, path, link.kind)
        rewritten = self._rewritten(rewriting, here, page, path)
        if rewritten and as_url.sound and (rewritten.target == as_url.target or not rewriting.is_embedded):
            return as_url, ""
        if rewritten:
            return rewritten, rewriting.doubt
        if as_url.sound:
            return as_url, ""
        if any(fnmatchcase(path, keyword) for keyword in rewriting.hook.keywords):
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE), ""
        is_file_name = is_markdown(path) or (link.kind == "image" and not path.startswith("/") and here.is_index)
        if rewriting.hook.looks_up and is_file_name and as_url.problem:
            return self._names.not_found(here, path), ""
        return as_url, ""

    def _rewriting_of(self, link: Link) -> Rewriting:
        if link.label == ARGUMENT:
            return ANY_REWRITING
        if link.kind in ("href", "src"):
            return NO_REWRITING
        return self._rewritings["image" if link.kind == "image" else "link"]

    def _rewritten(self, rewriting: Rewriting, here: Node, page: str, path: str) -> LinkVerdict | None:
        """Return what a render hook makes of a path, or None if it leaves the path as it is."""
        if rewriting.hook.looks_up:
            verdict = self._names.in_hook(here, path, rewriting)
            if verdict:
                return verdict
            asset = self._table.asset_at(path)
            if asset:
                return LinkVerdict(asset, style=LinkStyle.NAME)
        if rewriting.hook.adds_prefix and not path.startswith("."):
            verdict = self._with_prefixes(here.language, page, path)
            is_within_base = f"{path}/".startswith(self._config.base_path)
            if verdict.sound or (path.startswith("/") and not is_within_base):
                return verdict
        return None

    def _with_prefixes(self, language: str, page: str, path: str) -> LinkVerdict:
        """Return the verdict on a route before which a template puts the base path, and perhaps the language."""
        verdict = self.at_route(normal_route(path), page)
        prefix = self._config.prefix(language)
        translated = self.routes.find_served(normal_route(f"/{prefix}/{path}")) if prefix else None
        if translated:
            return translated._replace(detail=translated.detail or _WITHOUT_LANGUAGE)
        return verdict

    def _at_navigation(self, form: str, language: str, file: str, path: str) -> LinkVerdict:
        if form in (navigation.PAGE_REF, navigation.IN_TEMPLATE):
            return self._names.in_ref(self._content.place_of(file)._replace(language=language), path)
        if form == navigation.URL:
            return self._with_prefixes(language, file, path.removeprefix(self._config.base_path))
        return self.follow(file, path)
