"""The folders of a Docusaurus site that hold pages, and the route that each page gets."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any

from sayso.base.paths import child
from sayso.filetree import FileTree
from sayso.renderers.javascript import Code, Script, within

# `01-intro` loses its number; a date or a version, `2024-01-05-x` or `1.2-x`, keeps it.
_NUMBER_PREFIX = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED_POST = re.compile(r"(?P<folder>.*)(?P<date>\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(?P<name>.*)")
_NO_PAGES = ("_*", "*.test.{js,jsx,ts,tsx}")


class ContentKind(StrEnum):
    """Which of the three content plugins reads a folder."""

    DOCS = auto()
    BLOG = auto()
    PAGES = auto()


_DEFAULT_FOLDERS = {ContentKind.DOCS: "docs", ContentKind.BLOG: "blog", ContentKind.PAGES: "src/pages"}
_DEFAULT_ROUTES = {ContentKind.DOCS: "docs", ContentKind.BLOG: "blog", ContentKind.PAGES: ""}


@dataclass(frozen=True, kw_only=True)
class Content:
    """One folder of pages: a version of the docs, a blog, or the standalone pages."""

    kind: ContentKind
    folder: str
    route: str  # with no slash at its end, so "" for the top of the site
    plugin: str = ""  # links to files work only among the folders of one plugin
    translations: str = ""  # where its pages are below `i18n/LOCALE/`
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = _NO_PAGES
    keeps_numbers: bool = False
    sidebars: str = ""
    unknown_option: str = ""  # one that is code, and that decides where the pages are served

    def route_of(self, path: str, meta: Mapping[str, Any]) -> str:
        """Return the route of the page at a path from this folder."""
        stem, _ = posixpath.splitext(path)
        slug = str(meta.get("slug") or "")
        if self.kind is ContentKind.DOCS:
            slug = self._doc_slug(stem, slug, meta)
        elif not slug and self.kind is ContentKind.BLOG:
            slug = _post_slug(stem.removesuffix("/index"))
        elif not slug:
            slug = re.sub(r"(?i)(?:^|(?<=/))index$", "", stem)
        return f"{self.route}/{slug.lstrip('/')}"

    def doc_id(self, path: str, meta: Mapping[str, Any]) -> str:
        """Return the name by which sidebars know the doc at a path from this folder."""
        stem, _ = posixpath.splitext(path)
        *folders, name = stem.split("/")
        if not self.keeps_numbers and meta.get("parse_number_prefixes") is not False:
            folders = [_NUMBER_PREFIX.sub("", folder) for folder in folders]
            name = _NUMBER_PREFIX.sub("", name)
        return "/".join([*folders, str(meta.get("id") or name)])

    def _doc_slug(self, stem: str, slug: str, meta: Mapping[str, Any]) -> str:
        folder, name = posixpath.split(self.doc_id(f"{stem}.md", meta))
        *written_folders, written_name = stem.lower().split("/")
        is_index = written_name in ("index", "readme", *written_folders[-1:])
        if not slug and not is_index:
            slug = name
        route = posixpath.normpath(posixpath.join("/", folder, slug)).rstrip("/")
        if not slug or slug.endswith("/"):
            return f"{route}/"
        return route


def read_content(tree: FileTree, home: str, kind: ContentKind, options: Mapping[str, Any]) -> Iterator[Content]:
    """Yield the folders that one plugin with these options reads."""
    plugin_id = _text(options, "id", default="default")
    suffix = "" if plugin_id == "default" else f"-{plugin_id}"
    default_folder = child(home, _DEFAULT_FOLDERS[kind])
    folder = tree.join(home, _path(options.get("path")) or _DEFAULT_FOLDERS[kind])
    unknown = [name for name in ("routeBasePath", "lastVersion", "versions") if isinstance(options.get(name), Code)]
    content = Content(
        kind=kind,
        folder=default_folder if folder is None else folder,
        route=_route("", _text(options, "routeBasePath", default=_DEFAULT_ROUTES[kind])),
        plugin=kind + suffix,
        translations=f"docusaurus-plugin-content-{kind}{suffix}",
        include=_globs(options.get("include")),
        exclude=_globs(options.get("exclude")) or _NO_PAGES,
        keeps_numbers=options.get("numberPrefixParser") is False,
        unknown_option=f"{kind}.{unknown[0]}" if unknown else "",
    )
    if kind is not ContentKind.DOCS:
        yield content
        return
    sidebars = _path(options.get("sidebarPath"))
    if sidebars:
        content = replace(content, sidebars=tree.join(home, sidebars) or "")
    prefix = child(home, f"{plugin_id}_" if suffix else "")
    yield from _versions(tree, content, options, prefix)


def _versions(tree: FileTree, docs: Content, options: Mapping[str, Any], prefix: str) -> Iterator[Content]:
    """Yield the current docs and each frozen version, whose files' paths start with `prefix`."""
    names: list[str] = []
    if tree.is_file(f"{prefix}versions.json"):
        listed = Script(tree.read(f"{prefix}versions.json").text).json
        names = [str(name) for name in within(listed) if isinstance(name, str)]
    has_versions = names and options.get("disableVersioning") is not True
    last = _text(options, "lastVersion", default=names[0] if has_versions else "current")
    by_version = options.get("versions")

    def route(version: str, usual: str) -> str:
        own_options = by_version.get(version) if isinstance(by_version, dict) else None
        default = "" if version == last else usual
        return _route(docs.route, _text(own_options, "path", default=default))

    yield replace(docs, route=route("current", "next"), translations=f"{docs.translations}/current")
    for name in names:
        yield replace(
            docs,
            folder=f"{prefix}versioned_docs/version-{name}",
            route=route(name, name),
            translations=f"{docs.translations}/version-{name}",
            sidebars=f"{prefix}versioned_sidebars/version-{name}-sidebars.json",
        )


def _post_slug(stem: str) -> str:
    post = _DATED_POST.fullmatch(stem)
    if not post:
        return stem
    return f"{post['date'].replace('-', '/')}/{post['folder']}{post['name']}"


def _route(start: str, path: str) -> str:
    return f"{start}/{path.strip('/')}".rstrip("/")


def _text(options: object, name: str, *, default: str) -> str:
    value = options.get(name) if isinstance(options, Mapping) else None
    return str(value) if isinstance(value, str) else default


def _path(value: object) -> str:
    """Return a path that is a literal, or the literal parts of one such as `path.join(__dirname, "docs")`."""
    if isinstance(value, Code) and value.callee:
        return "/".join(part for part in value.values if isinstance(part, str))
    return str(value) if isinstance(value, str) else ""


def _globs(value: object) -> tuple[str, ...]:
    """Return a list of globs from the content's folder, if all of it is literal."""
    if not isinstance(value, list) or not all(isinstance(glob, str) for glob in value):
        return ()
    return tuple(f"/{glob.removeprefix('./')}" for glob in value)
