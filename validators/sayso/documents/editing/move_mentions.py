"""Naming where a site's settings, templates and front matter still know a moved file by its old route or name.

These are not links that Sayso follows, so it only looks for the old spellings, and leaves each to a person.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import basename, child, is_markdown, is_within, parent, relative
from sayso.documents.editing.outcome import Note
from sayso.documents.editing.relocation import Relocation
from sayso.documents.links.sites import LinkSites
from sayso.project.project import Project
from sayso.renderers.contract import Renderer
from sayso.renderers.site import LinkSite

_SETTINGS_OR_TEMPLATE = re.compile(
    r"\.(?:ya?ml|toml|json|html|liquid|hbs|[cm]?[jt]sx?|vue|astro|svelte|s?css)$"
    r"|(?:^|/)(?:conf\.py|_redirects|\.pages|[^/]*\.redir\w*)$"
)
# Below the folder of a site's configuration, these belong to the site. Its other folders may be any program's.
_FOLDER_OF_THE_SITE = re.compile(
    r"(?:_?(?:layouts|includes|data|templates)|overrides|themes?|config|static|public|\.vitepress"
    r"|src/(?:pages|components|theme|layouts|css|styles|data))/"
)
_FOLDER_OF_SETTINGS = re.compile(r"(?:^|/)(?:\.vitepress|config/_default)(?:/.*)?$")
_PATH_OR_URL = re.compile(r"(?:https?://(?P<host>[\w.-]++))?(?P<path>[\w./@%+~-]++)")
_SITE_ADDRESS = re.compile(
    r"""(?i)\b(?:site_url|baseurl|html_baseurl|url|site|hostname)["']?\s*+[:=]\s*+["']?"""
    r"https?://(?P<host>[\w.-]++)(?P<base>[\w./-]*+)"
)
# A single word is a page's name only as the value of such a key.
_KEY_OF_AN_ID = re.compile(r"""(?:docId|pagination_next|pagination_prev|"id")["']?\s*:\s*["']?$""")
_LONGEST_KEY = 40


class _Address(NamedTuple):
    """Where a site is served."""

    host: str
    base: str  # with no slash at its end


def stale_mentions(project: Project, moved: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each line that still has an old spelling. `moved` is the project as the move leaves it."""
    sites = LinkSites(project)
    moved_sites = LinkSites(moved)
    seen = set()
    for renderer in project.renderers:
        site = sites.rendered_by(renderer)
        moved_renderer = moved.renderers.counterpart_of(renderer)
        if site in seen or not renderer.config_file or moved_renderer is None:
            continue
        seen.add(site)
        folders = [other.folder for other in project.renderers if site.is_own(other)]
        home = _FOLDER_OF_SETTINGS.sub("", parent(renderer.config_file))
        if any(is_within(relocation.old, folder) for folder in (home, *folders)):
            spellings = _spellings(site, moved_sites.rendered_by(moved_renderer), relocation, [home, *folders])
            yield from _Search(moved, moved_renderer, home, folders, spellings).notes()


def newly_published(project: Project, moved: Project, relocation: Relocation) -> Iterator[Note]:
    """Yield a note for each page that a site leaves out, and that it would publish under its new name."""
    for path in filter(relocation.affects, project.documents):
        moved_path = relocation.apply(path)
        renderer = moved.renderers.of(moved_path)
        was_left_out = project.documents[path] is project.renderers.github and is_within(path, renderer.folder)
        if was_left_out and renderer.config_file:
            message = f"The site left it out, and will now publish it. To keep it out, change {renderer.config_file}."
            yield Note(moved_path, message)


def _spellings(site: LinkSite, moved_site: LinkSite, relocation: Relocation, starts: list[str]) -> dict[str, str]:
    """Return what each old route, id and path of the moved files becomes."""
    paths = [relocation.old, *filter(relocation.affects, site.tree.files)]
    spellings = {}
    for path in paths:
        moved_path = relocation.apply(path)
        for start in starts:
            if is_within(parent(path), start):
                spellings[relative(path, start)] = relative(moved_path, start)
        if site.tree.is_folder(path):  # it is known by the route of its index, whether or not it has one
            path = child(path, "index.md")
            moved_path = child(moved_path, "index.md")
        old_names = site.other_names(path)
        new_names = moved_site.other_names(moved_path)
        for form, old_name in old_names.items():
            spellings[_plain(old_name)] = _plain(new_names.get(form, moved_path))
    return {old: new for old, new in spellings.items() if old and old != new}


class _Search:
    """A search for old spellings in the files of one site."""

    def __init__(
        self, moved: Project, renderer: Renderer, home: str, folders: list[str], spellings: dict[str, str]
    ) -> None:
        self._moved = moved
        self._home = home
        self._folders = folders
        self._spellings = spellings
        address = _SITE_ADDRESS.search(moved.text_or_nothing(renderer.config_file))
        self._address = _Address(host=address["host"], base=address["base"].rstrip("/")) if address else None

    def notes(self) -> Iterator[Note]:
        for file in self._moved.tree.files:
            if file in self._moved.pages:
                is_own = any(is_within(file, folder) for folder in self._folders)
                yield from self._notes_in(file, urls_from_line=self._moved.pages[file].body_line if is_own else 1)
            elif not is_markdown(file) and self._is_setting_or_template(file):
                yield from self._notes_in(file, urls_from_line=None)

    def _is_setting_or_template(self, file: str) -> bool:
        if not _SETTINGS_OR_TEMPLATE.search(file) or "lock" in basename(file):
            return False
        if any(folder and folder != self._home and is_within(file, folder) for folder in self._folders):
            return True
        if not is_within(file, self._home):
            return False
        return parent(file) == self._home or bool(_FOLDER_OF_THE_SITE.match(relative(file, self._home)))

    def _notes_in(self, file: str, *, urls_from_line: int | None) -> Iterator[Note]:
        """In the body of a page, links are repaired, and so only the site's full URLs are looked for."""
        for number, line in enumerate(self._moved.text_or_nothing(file).split("\n"), start=1):
            only_urls = urls_from_line is not None and number >= urls_from_line
            if only_urls and not (self._address and self._address.host in line):
                continue
            for match in _PATH_OR_URL.finditer(line):
                old = self._old_spelling(match) if match["host"] or not only_urls else None
                if old:
                    new = self._spellings[old]
                    yield Note(file, f"Line {number} refers to `{old}`: change that to `{new}` where it should follow.")
                    break

    def _old_spelling(self, match: re.Match[str]) -> str | None:
        """Return the old spelling that a path or a URL is, if it is one."""
        address = self._address
        if match["host"] and (address is None or match["host"] != address.host):
            return None
        path = _plain(match["path"].rstrip("."))
        if address and path.startswith(f"{address.base}/"):
            path = path.removeprefix(address.base)
        if path not in self._spellings:
            return None
        is_a_word = "/" not in match["path"] and "." not in path
        text_before = match.string[max(0, match.start() - _LONGEST_KEY) : match.start()]
        if is_a_word and not _KEY_OF_AN_ID.search(text_before):
            return None
        return path


def _plain(path: str) -> str:
    """Return a path or a route without the start and the ending that people write or leave out."""
    if path.startswith("/"):
        path = path.removesuffix("index.html").removesuffix(".html")
    return path.removeprefix("./").rstrip("/")
