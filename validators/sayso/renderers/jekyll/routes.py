"""All that a Jekyll build writes: pages, copied files, redirects and feeds."""

import re
from collections import defaultdict
from functools import cached_property
from urllib.parse import unquote

from sayso.base.paths import basename, child, is_markdown, parent, relative, stem
from sayso.markdown import front_matter
from sayso.renderers.contract import ProjectView
from sayso.renderers.hosts import rules_in_redirects_file
from sayso.renderers.jekyll import permalinks
from sayso.renderers.jekyll.config import JekyllConfig, has_front_matter, texts_in
from sayso.renderers.jekyll.permalinks import FrontMatter
from sayso.renderers.jekyll.sources import DATED_NAME, POSTS, Source, Sources
from sayso.renderers.routes import RouteTable

# The other files are not searched for front matter.
_TEMPLATE_ENDING = re.compile(r"\.(?:x?html?|s[ac]ss|css|js|coffee|json|xml|txt|liquid|adoc|textile|ics|atom|rss)$")


class SiteFiles:
    """Where each file of one site is served."""

    def __init__(self, project: ProjectView, config: JekyllConfig) -> None:
        self._project = project
        self._config = config
        self.sources = Sources(config)
        self._front_matter: dict[str, FrontMatter | None] = {}
        self._routes: dict[str, str | None] = {}

    def settings_of(self, file: str) -> FrontMatter:
        """Return a file's front matter, with the defaults that apply to it."""
        source = self.sources.of(file)
        defaults = self.sources.defaults_for(source) if source else {}
        return {**defaults, **(self._own_front_matter(file) or {})}

    def rendered_route(self, file: str) -> str | None:
        """Return the route of a file that is rendered, or None if it is copied or left out."""
        if file not in self._routes:
            self._routes[file] = self._find_rendered_route(file)
        return self._routes[file]

    def copied_route(self, file: str) -> str | None:
        """Return the route of a file that is served as it is. One without front matter may be rendered too."""
        source = self.sources.of(file)
        if source is None or not self.sources.is_written(source) or self._own_front_matter(file) is not None:
            return None
        is_only_rendered = source.collection or self._config.table("optional_front_matter").get("remove_originals")
        if is_only_rendered and self.sources.needs_no_front_matter(source):
            return None
        return permalinks.copied_route(self._config, source, self.sources.collections.get(source.collection, {}))

    def is_withheld(self, file: str) -> bool:
        return self.settings_of(file).get("published") is False and self._config.values.get("unpublished") is not True

    @cached_property
    def rendered(self) -> dict[str, str]:
        """The route of each rendered file."""
        routes = {file: self.rendered_route(file) for file in self._project.tree.files_below(self._config.source)}
        return {file: route for file, route in routes.items() if route}

    @cached_property
    def copied(self) -> dict[str, str]:
        """The route of each copied file."""
        routes = {file: self.copied_route(file) for file in self._project.tree.files_below(self._config.source)}
        return {file: route for file, route in routes.items() if route}

    def table(self) -> RouteTable:
        """Return the table of the site. GitHub Pages, most other hosts and `jekyll serve` all add `.html`."""
        table = RouteTable(self._project.tree, adds_html=True)
        for file, route in self.rendered.items():
            self._add_rendered(table, file, route)
        for file, route in self.copied.items():
            table.add_page(route, file)
        for link in self._project.tree.symlinks:
            source = self.sources.of(link)
            if source and self._project.tree.is_folder(link):
                table.add_unknown(source.path, "")
        self._add_generated(table)
        self._add_redirects_of_the_host(table)
        return table

    def source_named(self, name: str) -> str | None:
        """Return the file that `{% link %}` names. The path of a document starts at `collections_dir`."""
        start = self._config.source
        if name.lstrip("/").startswith("_"):
            start = child(start, self._config.text("collections_dir"))
        return self._project.tree.join(start, name.lstrip("/"))

    def post_named(self, name: str) -> str | None:
        """Return the post that `{% post_url %}` names, or else the file that it most simply would."""
        namesakes = self._posts.get(basename(name), [])
        in_folder = [post for post in namesakes if parent(name).strip("/") in parent(post)]
        return next(iter(in_folder), None) or self.source_named(f"_posts/{name}.md")

    def spell_source(self, file: str, like: str) -> str:
        """Return the path of a file from the top of the site, or the name of a post, in the manner of `like`."""
        source = self.sources.of(file)
        path = source.path if source else relative(file, self._config.source)
        is_name_of_a_post = DATED_NAME.fullmatch(basename(like)) and "_posts/" not in like
        if is_name_of_a_post and source and source.collection == POSTS:
            path = child(parent(path.replace("_posts/", "", 1)), stem(path))
        return f"/{path}" if like.startswith("/") else path

    @cached_property
    def _posts(self) -> dict[str, list[str]]:
        posts = defaultdict(list)
        for file in self.rendered:
            if "_posts/" in file:
                posts[stem(file)].append(file)
        return posts

    @cached_property
    def folders_by_route(self) -> dict[str, str]:
        """For each folder of the built site, without its outer slashes, the folder from which it is filled."""
        folders = {}
        routes = {**self.copied, **self.rendered}
        for file in sorted(routes, key=is_markdown):
            path = routes[file].strip("/")
            if not basename(file).startswith("index."):
                folders[parent(path)] = parent(file)
            while path:
                path = parent(path)
                folders.setdefault(path, child(self._config.source, path).rstrip("/"))
        return folders

    def _find_rendered_route(self, file: str) -> str | None:
        source = self.sources.of(file)
        if source is None or not self.sources.is_written(source):
            return None
        has_own = self._own_front_matter(file) is not None
        if self._is_index(file, source, has_own_front_matter=has_own):
            return permalinks.built_route(f"{parent(source.path)}/")
        if not has_own and not self.sources.needs_no_front_matter(source):
            return None
        if not source.collection:
            return permalinks.page_route(self._config, source, self.settings_of(file))
        options = self.sources.collections.get(source.collection, {})
        return permalinks.document_route(self._config, source, self.settings_of(file), options)

    def _add_rendered(self, table: RouteTable, file: str, route: str) -> None:
        settings = self.settings_of(file)
        if self.is_withheld(file):
            table.add_withheld(route, file, "has `published: false`")
            return
        table.add_page(route, file)
        source = self.sources.of(file)
        if source and self.sources.may_be_index(source) and self.sources.needs_no_front_matter(source):
            table.add_page(permalinks.page_route(self._config, source, settings), file)
        if self._config.uses("redirect-from"):
            for former in texts_in(settings.get("redirect_from")):
                table.add_redirect(permalinks.built_route(unquote(former), _ending_of_redirect(former)), route)

    def _add_generated(self, table: RouteTable) -> None:
        config = self._config
        if config.uses("feed") or config.text("theme") == "minima":
            table.add_generated(str(config.table("feed").get("path", "feed.xml")))
            for category in texts_in(config.table("feed").get("categories")):
                table.add_generated(f"/feed/{category}.xml")
            if {"collections", "tags"} & config.table("feed").keys():
                table.add_unknown("/feed", "")
        if config.uses("sitemap"):
            table.add_generated("/sitemap.xml")
            table.add_generated("/robots.txt")
        for route in (*config.texts("plugin_routes"), *config.texts("keep_files")):
            table.add_unknown(route, "")

    def _add_redirects_of_the_host(self, table: RouteTable) -> None:
        """Netlify and Cloudflare read `_redirects`."""
        text = self._project.text_or_nothing(child(self._config.source, "_redirects"))
        for rule in rules_in_redirects_file(text):
            start, *wildcards = re.split(r"[*:]", rule.source)
            if not wildcards:
                table.add_redirect(f"{start}/", rule.destination)
            elif start != "/":
                table.add_unknown(start, "")

    def _is_index(self, file: str, source: Source, *, has_own_front_matter: bool) -> bool:
        if not self.sources.may_be_index(source):
            return False
        if has_own_front_matter and self._config.table("readme_index").get("with_frontmatter") is not True:
            return False
        return not any(name.startswith("index.") for name in self._project.tree.names_in(parent(file)))

    def _own_front_matter(self, file: str) -> FrontMatter | None:
        if file not in self._front_matter:
            self._front_matter[file] = self._read_front_matter(file)
        return self._front_matter[file]

    def _read_front_matter(self, file: str) -> FrontMatter | None:
        if is_markdown(file) and not self._project.tree.is_file(file):
            return {}  # a page that is yet to be
        if file in self._project.documents and self._project.page(file).meta:
            return self._project.page(file).meta
        if not is_markdown(file) and not _TEMPLATE_ENDING.search(file):
            return None
        text = self._project.text_or_nothing(file)
        return front_matter.read(text, lenient=True).meta if has_front_matter(text) else None


def _ending_of_redirect(url: str) -> str:
    return ".htm" if url.endswith(".htm") else ".html"
