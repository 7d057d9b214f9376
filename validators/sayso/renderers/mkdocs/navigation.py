"""The references in a site's configuration: `nav`, navigation files, redirect targets and `INHERIT`."""

import re
from collections.abc import Iterator

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import basename, child, is_within, parent, relative
from sayso.markdown.page import Link
from sayso.renderers.mkdocs import monorepo, wildcards
from sayso.renderers.mkdocs.config import PAGE_ENDINGS, MkDocsConfig
from sayso.renderers.mkdocs.settings import Entry, Settings, read_layer
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.site import LinkSite
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, Reference, UncheckedReason

# The label of a link says what kind of entry it is. Each starts with "yaml", since the link is a whole YAML value.
_NAV = "yaml nav"
_REDIRECT = "yaml redirect"
_BASE = "yaml base"
_CHILD = "yaml child"  # in a navigation file, the name of a page or folder
_ADDRESS = "yaml address"  # a URL from the top of the site

# An entry of `nav` that names no file: a URL, a folder, a glob, or a plugin's `...` or `!import`.
_NAV_DIRECTIVE = re.compile(r"^(?:\.\.\.|[!*]|/|[a-z][a-z0-9+.-]*:)|\*|/$")


class Navigation:
    """Judges and spells the entries of one site. The `page` of each is in the folder at which its path starts."""

    def __init__(self, site: LinkSite, config: MkDocsConfig, urls: Urls) -> None:
        self._site = site
        self._tree = site.tree
        self._config = config
        self._urls = urls
        self._top_page = child(config.docs, "index.md")
        self._names_only_children = "awesome-nav" not in config.plugins

    def references(self) -> Iterator[Reference]:
        config = self._config
        for entry in config.bases:
            yield self._reference(entry.file, entry, _BASE)
        for entry in config.nav:
            yield self._reference(self._top_page, entry, _NAV)
        for entry in config.redirect_targets:
            yield self._reference(self._top_page, entry, _REDIRECT)
        for sub_site in config.sub_sites:
            for entry in sub_site.nav:
                yield self._reference(child(sub_site.docs, "index.md"), entry, _NAV)
        for file in self._nav_files():
            yield from self._references_in(file)

    def judge(self, page: str, link: Link) -> LinkVerdict:
        if link.label == _BASE:
            verdict = self._judge_file(self._tree.join(parent(page), link.target))
        elif is_external(link.target) and not self._source(page, link.target):
            verdict = LinkVerdict(unchecked=UncheckedReason.EXTERNAL)
        elif link.label == _REDIRECT:
            verdict = self._judge_redirect(link)
        elif link.label == _NAV:
            verdict = self._judge_nav(page, link)
        elif link.label == _ADDRESS:
            verdict = self._site.judge(page, link._replace(kind="href"))
        else:
            verdict = self._judge_child(page, link)
        return self._site.excused(page, link, verdict) if verdict.problem else verdict

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str | None:
        """Return an entry that reaches `target`, or None if it is spelt as any link is."""
        if like.startswith(monorepo.INCLUDE):
            path = relative(target, self._config.home)
            if like.startswith(f"{monorepo.INCLUDE}./") and not path.startswith("../"):
                path = f"./{path}"
            return monorepo.INCLUDE + path
        if verdict.style is not LinkStyle.NAME:
            return None
        path = relative(target, parent(page))
        if not self._can_name(path):
            return like
        return f"{path}/" if like.endswith("/") else path

    def _reference(self, page: str, entry: Entry, label: str) -> Reference:
        link = Link.on_line("nav", entry.text, entry.line)._replace(label=label)
        return Reference(page=page, file=entry.file, link=link, verdict=self.judge(page, link))

    def _nav_files(self) -> Iterator[str]:
        names = self._config.nav_file_names
        if not names:
            return
        for file in self._tree.files:
            if basename(file) in names and self._config.publishes(child(parent(file), "index.md")):
                yield file

    def _references_in(self, file: str) -> Iterator[Reference]:
        page = child(parent(file), "index.md")
        try:
            settings = Settings([read_layer(self._tree, file)])
        except (Unreadable, ParseError) as error:
            verdict = LinkVerdict(unchecked=UncheckedReason.UNREADABLE, detail=f"Repair the YAML in {file}.")
            yield Reference(page=page, file=file, link=Link.on_line("nav", "", error.line), verdict=verdict)
            return
        for entry in settings.entries("nav" if "nav" in settings.values else "arrange"):
            if entry.text != "*" and not entry.text.startswith("..."):  # these stand for all the rest
                yield self._child_or_link(page, entry)

    def _child_or_link(self, page: str, entry: Entry) -> Reference:
        """An entry with a title that names nothing in its folder goes to MkDocs, or with awesome-pages is a URL."""
        as_child = self._reference(page, entry, _CHILD)
        if as_child.verdict.sound or not entry.has_title:
            return as_child
        as_link = self._reference(self._top_page, entry, _ADDRESS if self._names_only_children else _NAV)
        return as_child if as_link.verdict.problem else as_link

    def _judge_nav(self, page: str, link: Link) -> LinkVerdict:
        file = self._source(page, link.target)
        if file:
            return LinkVerdict(file)  # MkDocs first takes the whole entry for the name of a file
        if self._config.is_monorepo and link.target.startswith(monorepo.INCLUDE):
            files = monorepo.included_files(self._tree, self._config.home, link.target)
            return self._judge_file(next(iter(files), None))
        if _NAV_DIRECTIVE.search(link.target):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        if any(is_within(link.target, folder) for folder in self._config.also_published):
            return LinkVerdict(unchecked=UncheckedReason.GENERATED_PAGE)
        return self._site.judge(page, link._replace(kind="link"))

    def _judge_redirect(self, link: Link) -> LinkVerdict:
        """The plugin knows a page only by its exact path, and makes no redirect to anything else."""
        place, _, _ = link.target.partition("#")
        verdict = self._site.judge(self._top_page, link._replace(kind="link"))
        if not verdict.sound or verdict.target is None:
            return verdict
        if place.endswith(PAGE_ENDINGS) and self._urls.place_of(verdict.target) == place:
            return verdict
        reason = "is not named as a page, by its path from `docs_dir`, so no redirect is made"
        return LinkVerdict(verdict.target, problem=LinkProblem.UNPUBLISHED, detail=reason)

    def _judge_child(self, page: str, link: Link) -> LinkVerdict:
        """Return the verdict on an entry of a navigation file."""
        path = link.target
        target = self._tree.join(parent(page), path)
        if target is not None and self._can_name(path):
            found = self._source(page, path) or self._folder(page, path)
            if found:
                return LinkVerdict(found, style=LinkStyle.NAME)
        if wildcards.has_wildcard(path) or wildcards.has_extended_syntax(path):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)

        verdict = self._site.judge(page, link._replace(kind="link"))
        if verdict.unchecked or verdict.problem:
            return verdict
        if not self._tree.is_file(target):
            return LinkVerdict(target, problem=LinkProblem.MISSING)
        reason = "is not in the folder of this navigation file, which can name nothing else"
        return LinkVerdict(target, problem=LinkProblem.UNPUBLISHED, detail=reason)

    def _judge_file(self, file: str | None) -> LinkVerdict:
        if file is None:
            return LinkVerdict(unchecked=UncheckedReason.BEYOND)
        return self._site.at(file)

    def _can_name(self, path: str) -> bool:
        """Return whether a navigation file can name what is at this path from its folder."""
        if self._names_only_children:
            return "/" not in path
        return not path.startswith("/") and ".." not in path.split("/")

    def _source(self, page: str, path: str) -> str | None:
        place = self._urls.joined(page, path)
        if place is None or path.startswith("/"):
            return None
        return self._urls.source_at(place)

    def _folder(self, page: str, path: str) -> str | None:
        folders = self._config.paths_at(self._urls.joined(page, path) or "")
        return next(filter(self._tree.is_folder, folders), None)
