"""The path of a link on a MkDocs site: to a source file, which MkDocs rewrites, or else to a URL of the built site."""

from sayso.base.paths import is_markdown, is_within, parent, relative
from sayso.markdown.page import LinkKind
from sayso.renderers.mkdocs.config import GENERATED_FOLDER, MkDocsConfig
from sayso.renderers.mkdocs.urls import Urls
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_GENERATED_PAGES = "A plugin, a hook or the theme may add these pages. Run `sayso preflight` on the built site."


class Paths:
    """Follows and spells the paths in the links of one site."""

    def __init__(self, github: LinkSite, config: MkDocsConfig, urls: Urls) -> None:
        self._github = github
        self._tree = github.tree
        self._config = config
        self._urls = urls

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        """Return what a decoded path, without query or fragment, leads to."""
        is_html = kind in ("href", "src")
        is_rooted = path.startswith("/")
        style = LinkStyle.ROOTED if is_rooted else LinkStyle.RELATIVE
        is_rewritten = not is_html and (not is_rooted or self._config.absolute_links_are_files)
        place = self._urls.joined(page, path)
        published = self._urls.source_at(place) if is_rewritten and place else None
        if published:
            return LinkVerdict(published, style=style)

        url = self._urls.reached_from(page, path)
        served = None if url is None else self._urls.file_at(url)
        if served:
            return LinkVerdict(served, style=LinkStyle.ROUTE)
        by_plugin = self._locate_as_plugin_does(page, path, kind) if "sayso" in self._config.plugins else None
        if by_plugin:
            return by_plugin
        source = self._source(page, path, place)
        if not is_rooted and not self._urls.is_known(page) and (is_html or not is_markdown(path)):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        reason = self._urls.why_unchecked(path, url, source)
        if reason:
            return self._unchecked(reason)

        if source is None and url is not None and not is_markdown(path):
            return LinkVerdict(problem=LinkProblem.MISSING, style=LinkStyle.ROUTE, detail=f"/{url}")
        if source is None:
            return LinkVerdict(problem=LinkProblem.OUTSIDE)
        verdict = self._github.at(source, style)
        if verdict.problem:
            return verdict if is_rewritten else verdict._replace(style=LinkStyle.ROUTE)
        if is_rewritten and self._urls.is_draft(source) and self._urls.is_draft(page):
            return verdict  # the two may be published together
        return self._unpublished(source, style, is_html=is_html)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str | None:
        """Return a path from `page` to `target` in the manner of `like`, or None if it is that between the files."""
        if verdict.style is LinkStyle.ROUTE:
            return self._spell_url(page, target, like)
        start = self._config.place_of(page)
        place = self._urls.place_of(target)
        if start is None or place is None:
            # A sub-site that moves keeps its place, once its `!include` follows.
            return like if self._config.is_monorepo and verdict.sound else None
        if verdict.style is LinkStyle.ROOTED and self._config.absolute_links_are_files:
            return f"/{place}"
        if verdict.style is LinkStyle.ROOTED:
            return None
        path = relative(place, parent(start))
        if like.startswith("./") and not path.startswith("."):
            path = f"./{path}"
        if like.endswith("/") and not is_markdown(target):
            path += "/"
        return path

    def _spell_url(self, page: str, target: str, like: str) -> str:
        if self._config.is_monorepo and None in (self._config.place_of(page), self._urls.place_of(target)):
            return like
        if self._urls.is_redirected(self._urls.reached_from(page, like)) or not self._urls.is_known(target):
            return like
        url = self._urls.of(target)
        if like.startswith("/"):
            return (self._config.base_path or "/") + url
        path = relative(url.rstrip("/"), parent(self._urls.of(page)))
        if not url or url.endswith("/"):
            path += "/"
        return path

    def _source(self, page: str, path: str, place: str | None) -> str | None:
        """Return the file that the author of a link seems to mean, whether or not it exists."""
        if path.startswith("/"):
            beside_page = self._tree.join(self._config.docs, path.lstrip("/"))
        else:
            beside_page = self._tree.join(parent(page), path)
        if place is None or self._tree.is_file(beside_page):
            return beside_page
        return self._config.paths_at(place)[0]

    def _unchecked(self, reason: UncheckedReason) -> LinkVerdict:
        if reason is UncheckedReason.FOREIGN and self._config.base_path is None:
            advice = f"Set `site_url` in {self._config.file or 'mkdocs.yml'}, to say where the site begins."
            return LinkVerdict(unchecked=reason, detail=advice)
        if reason is UncheckedReason.GENERATED_PAGE:
            return LinkVerdict(unchecked=reason, detail=_GENERATED_PAGES)
        return LinkVerdict(unchecked=reason)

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
            is_in_docs = source == self._config.docs or self._config.place_of(source) is not None
            reason = "is left out of the site" if is_in_docs else "is outside `docs_dir`"
        elif self._tree.is_folder(source):
            reason = "is a folder, and the site has no page at that URL"
        elif self._urls.is_draft(source):
            reason = "is a draft"
        elif not self._urls.is_published(source):
            reason = "is left out in favour of the `index.md` beside it"
        elif is_html:
            reason = "is at another URL there, since MkDocs does not rewrite HTML"
            style = LinkStyle.ROUTE
        elif style is LinkStyle.ROOTED:
            reason = "is at another URL there, since MkDocs does not rewrite absolute links"
            style = LinkStyle.RELATIVE
        else:
            reason = "is not found by a path that leaves `docs_dir` on its way"
        return LinkVerdict(source, problem=LinkProblem.UNPUBLISHED, style=style, detail=reason)
