"""Links on a MkDocs site: to a source file, which MkDocs rewrites, or else to a URL of the built site."""

import re
from collections.abc import Iterable, Iterator

from sayso.base.paths import child, is_markdown, is_within, parent, relative
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.generic.links import slug_skeleton
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, MkDocsConfig
from sayso.renderers.mkdocs.snippets import Composition, Snippets
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

# An entry of `nav` that names no file: a URL, a folder, a glob, or a plugin's `...` or `!include`.
_NAV_DIRECTIVE = re.compile(r"^(?:\.\.\.|[!*]|/|[a-z][a-z0-9+.-]*:)|\*|/$")
_TAB = re.compile(r'===[+!]* +"|/// tab')
# The theme and the extensions add these anchors, or give them a meaning.
_BUILT_IN_ANCHOR_PREFIXES = ("__", "fnref", "tag:")
_BUILT_IN_ANCHORS = ("only-light", "only-dark")


class MkDocsLinkSite(LinkSite):
    """Follows links as one MkDocs site does."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        assert isinstance(renderer.config, MkDocsConfig)
        self._config = renderer.config
        self._has_sayso_plugin = "sayso" in self._config.plugins
        self._github = LinkSite(project, project.renderers.github)
        self._urls = Urls(project.tree, self._config)
        self._snippets = Snippets(project, self._config)
        self._compositions: dict[str, Composition] = {}
        self._skeletons: dict[str, set[str]] = {}

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        is_html = kind in ("href", "src")
        if path.startswith("/"):
            source = self.tree.join(self._config.docs, path.lstrip("/"))
            style = LinkStyle.ROOTED
            is_rewritten = not is_html and self._config.absolute_links_are_files
        else:
            source = self.tree.join(parent(page), path)
            style = LinkStyle.RELATIVE
            is_rewritten = not is_html
        if is_rewritten and source and self._urls.is_published(source):
            return LinkVerdict(source, style=style)

        url = self._urls.reached_from(page, path)
        served = None if url is None else self._urls.file_at(url)
        if served:
            return LinkVerdict(served, style=LinkStyle.ROUTE)
        by_plugin = self._locate_as_plugin_does(page, path, kind) if self._has_sayso_plugin else None
        if by_plugin:
            return by_plugin
        reason = self._urls.why_unchecked(path, url, source)
        if reason:
            return LinkVerdict(unchecked=reason)

        if source is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        verdict = self.at(source, style)
        if not verdict.problem:
            return self._unpublished(source, style, is_html=is_html)
        return verdict if is_rewritten else verdict._replace(style=LinkStyle.ROUTE)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        if verdict.style is LinkStyle.ROOTED and self._config.absolute_links_are_files:
            return f"/{relative(target, self._config.docs)}"
        if verdict.style is not LinkStyle.ROUTE:
            return super().spell(page, target, like, verdict)
        url = self._urls.of(target)
        if like.startswith("/"):
            return (self._config.base_path or "/") + url
        path = relative(url.rstrip("/"), parent(self._urls.of(page)))
        if not url or url.endswith("/"):
            path += "/"
        return path

    def style_for(self, kind: LinkKind, target: str) -> LinkStyle:
        if kind in ("href", "src") and self._config.publishes(target):
            return LinkStyle.ROUTE  # MkDocs does not rewrite HTML
        return LinkStyle.RELATIVE

    def shown_at(self, target: str) -> str | None:
        if self.tree.is_folder(target):
            return self._github.shown_at(target)
        return target

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        shown = self.shown_at(verdict.target or "") or ""
        if self._has_sayso_plugin and not self._config.publishes(shown):
            return self._github.follow_fragment(verdict, address)
        return super().follow_fragment(verdict, address)

    def collect_anchors(self, path: str) -> Iterable[str]:
        if not self._has_snippets(path):
            return self.page(path).anchors
        composition = self._composition(path)
        anchors = self._config.dialect.slugs(composition.headings)
        for _, part in composition.parts:
            anchors += part.ids
        return anchors

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        composition = self._composition(path)
        if any(part.dynamic for _, part in composition.parts):
            return True
        if any(include.verdict.unchecked for include in composition.includes):
            return True
        if anchor.startswith(_BUILT_IN_ANCHOR_PREFIXES) or anchor in _BUILT_IN_ANCHORS:
            return True
        if self._config.slug_style is None:
            if path not in self._skeletons:
                self._skeletons[path] = set(map(slug_skeleton, self.anchors(path)))
            return not anchor.isascii() or slug_skeleton(anchor) in self._skeletons[path]
        extensions = self._config.extensions
        tabs_have_slugs = any("tab" in name and "slugify" in options for name, options in extensions.items())
        return tabs_have_slugs and bool(_TAB.search(self.project.text_or_nothing(path)))

    def references(self, path: str) -> Iterable[Reference]:
        if self._has_snippets(path):
            return self._references_with_snippets(path)
        return super().references(path)

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        if self._config.uses("autorefs", "mkdocstrings") or self.page(page).dynamic:
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_ANCHOR)
        return super().judge_undefined(page, link)

    def navigation(self) -> Iterator[Reference]:
        top_page = child(self._config.docs, "index.md")  # the navigation's paths start where this one's do
        for link in self._config.nav:
            file = self.tree.join(self._config.docs, link.target)
            if file and not link.target.startswith("/") and self._urls.is_published(file):
                verdict = LinkVerdict(file)  # MkDocs first takes the whole entry for the name of a file
            elif _NAV_DIRECTIVE.search(link.target):
                verdict = LinkVerdict(
                    unchecked=UncheckedReason.EXTERNAL if "://" in link.target else UncheckedReason.ROUTE
                )
            elif any(is_within(link.target, folder) for folder in self._config.also_published):
                verdict = LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
            else:
                verdict = self.judge(top_page, link)
            yield Reference(page=top_page, file=self._config.file, link=link, verdict=verdict)

    def inputs(self, page: str, references: Iterable[Reference]) -> set[str] | None:
        files = super().inputs(page, references)
        if files is None or "pymdownx.snippets" not in self._config.extensions:
            return files
        compositions = [self._composition(path) for path in (page, *files) if is_markdown(path)]
        for composition in compositions:
            files |= {file for file, _ in composition.parts}
            files |= {include.verdict.target for include in composition.includes if include.verdict.target}
        return files

    def _has_snippets(self, path: str) -> bool:
        return bool(self.page(path).includes or self._config.appended_snippets)

    def _composition(self, path: str) -> Composition:
        if path not in self._compositions:
            self._compositions[path] = self._snippets.compose(path, self.page(path))
        return self._compositions[path]

    def _references_with_snippets(self, page: str) -> Iterator[Reference]:
        """A label may be used in one part of the page and defined in another."""
        composition = self._composition(page)
        yield from composition.includes

        defined_labels: set[str] = set()
        wanted_labels: set[str] = set()
        for _, part in composition.parts:
            defined_labels.update(part.labels)
            wanted_labels.update(link.label for link in part.links if link.kind == "undefined")

        for file, part in composition.parts:
            for link in part.links:
                if link.kind == "undefined" and link.label in defined_labels:
                    continue
                if link.kind == "unused" and link.label in wanted_labels:
                    link = link._replace(kind="link")
                if link.kind == "unused" and file != page:
                    continue
                verdict = self.judge_undefined(page, link) if link.kind == "undefined" else self.judge(page, link)
                yield Reference(page=page, file=file, link=link, verdict=verdict)

    def _locate_as_plugin_does(self, page: str, path: str, kind: LinkKind) -> LinkVerdict | None:
        """Sayso's plugin makes whatever works on GitHub work on the site, and adds pages of its own."""
        verdict = self._github.locate(page, path, kind)
        if verdict.sound:
            return verdict
        sought = relative(verdict.target or "", self._config.docs)
        if sought == "index.md" or is_within(sought, GENERATED_FOLDER):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        return None

    def _unpublished(self, source: str, style: LinkStyle, *, is_html: bool) -> LinkVerdict:
        """Return the verdict on a link whose target is in the repository, but cannot be reached on the site."""
        if not self._config.publishes(source):
            reason = "is left out of the site" if is_within(source, self._config.docs) else "is outside `docs_dir`"
        elif self.tree.is_file(source) and not self._urls.is_published(source):
            reason = "is left out in favour of the `index.md` beside it"
        elif self.tree.is_folder(source):
            reason = "is a folder, and the site has no page at that URL"
        elif is_html:
            reason = "is at another URL there, since MkDocs does not rewrite HTML"
            style = LinkStyle.ROUTE
        else:
            reason = "is at another URL there, since MkDocs does not rewrite absolute links"
            style = LinkStyle.RELATIVE
        return LinkVerdict(source, problem=LinkProblem.UNPUBLISHED, style=style, detail=reason)
