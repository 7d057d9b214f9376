"""The blog plugin of Material, which serves a post at a URL made from its date and title."""

import posixpath
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from sayso.base.files import Unreadable
from sayso.base.paths import child, stem
from sayso.base.values import as_list
from sayso.filetree import FileTree
from sayso.renderers.mkdocs.config import PAGE_ENDINGS, MkDocsConfig
from sayso.renderers.mkdocs.settings import is_on, named_options, table, text_of
from sayso.renderers.mkdocs.slugs import slugify, style_of
from sayso.renderers.verdicts import LinkStyle, Reference

# By option, where the pages that list posts are by default.
_VIEWS = {
    "archive_url_format": "archive/{date}",
    "categories_url_format": "category/{slug}",
    "authors_profiles_url_format": "author/{slug}",
    "pagination_url_format": "page/{page}",
}
_DATE = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)")
_DATE_FIELD = re.compile(r"([A-Za-z])\1*")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_TITLE = re.compile(r"\s*+# (?P<title>.*)")
_TAG = re.compile(r"</?[^<>]*+>")


class Post(NamedTuple):
    """What a post's text says about its page."""

    place: str | None  # of a page that would have the post's URL, or None if Sayso cannot work that out
    is_draft: bool = False
    withheld_until: datetime | None = None


class Blog:
    """One blog of a site. A place is a path from the top of `docs_dir`."""

    def __init__(self, tree: FileTree, config: MkDocsConfig, options: Mapping[str, Any]) -> None:
        self._tree = tree
        self._config = config
        self._options = options
        self._top = _normal(self._text("blog_dir", "blog"))
        post_dir = self._text("post_dir", "{blog}/posts").replace("{blog}", self._top or ".")
        self._post_dir = child(_normal(post_dir), "")
        self._posts: dict[str, Post] = {}

    def holds(self, place: str) -> bool:
        """Return whether a place is in the folder of the posts."""
        return place.startswith(self._post_dir)

    def served_at(self, file: str, place: str) -> str | None:
        """Return the place to which the plugin moves a file of that folder, or None if that is not known."""
        if place.endswith(PAGE_ENDINGS):
            return self._post(file).place
        return child(self._top, place.removeprefix(self._post_dir))

    def is_draft(self, file: str) -> bool:
        return file.endswith(PAGE_ENDINGS) and self._post(file).is_draft

    def is_scheduled(self, file: str) -> bool:
        """Return whether a post is left out until its date. That passes, so no stored verdict may rest on it."""
        until = self._post(file).withheld_until if file.endswith(PAGE_ENDINGS) else None
        return until is not None and until > datetime.now(UTC)

    def covers(self, url: str) -> bool:
        """Return whether a URL is below the blog's own."""
        return url.startswith(child(self._top, ""))

    def may_generate(self, place: str) -> bool:
        """Return whether the plugin may make a page here: its front page, a list of posts, or a post of unknown URL."""
        if place in (self._top, child(self._top, "index.md"), child(self._top, "index.html")):
            return True
        if not self.covers(place):
            return False
        inside = place.removeprefix(child(self._top, ""))
        for option, default in _VIEWS.items():
            fixed_start, _, _ = self._text(option, default).partition("{")
            if inside.startswith(fixed_start.lstrip("/")) and not self.holds(place):
                return True
        return not place.endswith(PAGE_ENDINGS) and any(self._post(file).place is None for file in self.post_files)

    def inputs(self, references: list[Reference]) -> list[str]:
        """Return the posts whose front matter may have decided these verdicts."""
        if any(not verdict.sound or verdict.style is not LinkStyle.RELATIVE for *_, verdict in references):
            return self.post_files
        targets = {verdict.target for *_, verdict in references}
        return [file for file in self.post_files if file in targets]

    @cached_property
    def files(self) -> list[str]:
        """The posts, and the media beside them."""
        folder = self._config.paths_at(self._post_dir.rstrip("/"))[0]
        return list(self._tree.files_below(folder))

    @cached_property
    def post_files(self) -> list[str]:
        return [file for file in self.files if file.endswith(PAGE_ENDINGS)]

    def _post(self, file: str) -> Post:
        if file not in self._posts:
            self._posts[file] = self._read_post(file)
        return self._posts[file]

    def _read_post(self, file: str) -> Post:
        from sayso.markdown import front_matter

        try:
            text = self._tree.read(file).text
        except Unreadable:
            return Post(place=None)
        head = front_matter.read(text)
        meta = head.meta
        values = {
            "date": self._date(meta.get("date")),
            "slug": meta.get("slug") or self._slug(_title(file, meta, text[head.body_start :]), "post"),
            "file": stem(file),
            "categories": self._categories(meta),
        }
        shows_drafts = is_on(self._options.get("draft"), default=False)
        is_draft = is_on(meta.get("draft"), default=False) and not shows_drafts
        post = Post(place=None, is_draft=is_draft)
        if is_on(self._options.get("draft_if_future_date"), default=False) and not shows_drafts and "draft" not in meta:
            post = post._replace(withheld_until=_time_of(meta.get("date")))
        url_format = self._text("post_url_format", "{date}/{slug}")
        if any(values.get(name) is None for name in _PLACEHOLDER.findall(url_format)):
            return post
        path = _PLACEHOLDER.sub(lambda match: str(values[match[1]]), url_format)
        return post._replace(place=child(self._top, f"{_normal(path)}.md"))

    def _date(self, value: Any) -> str | None:
        date = _DATE.match(_created(value))
        if not date:
            return None
        year, month, day = date.groups()
        fields = {"y": year, "yyyy": year, "yy": year[2:]}
        fields |= {"M": month.lstrip("0"), "MM": month.zfill(2), "d": day.lstrip("0"), "dd": day.zfill(2)}
        date_format = self._text("post_url_date_format", "yyyy/MM/dd")
        if any(field[0] not in fields for field in _DATE_FIELD.finditer(date_format)):
            return None
        return _DATE_FIELD.sub(lambda field: fields[field[0]], date_format)

    def _categories(self, meta: Mapping[str, Any]) -> str | None:
        if "meta" in self._config.plugins:
            return None  # a `.meta.yml` may add some
        count = self._options.get("post_url_max_categories")
        names = as_list(meta.get("categories") or [])[: count if isinstance(count, int) else 1]
        slugs = [self._slug(str(name), "categories") for name in names]
        if None in slugs:
            return None
        return "/".join(map(str, slugs))

    def _slug(self, text: str, subject: str) -> str | None:
        style = style_of(self._options.get(f"{subject}_slugify"), default="lower")
        if style is None:
            return None
        return slugify(_TAG.sub("", text), style, self._text(f"{subject}_slugify_separator", "-"))

    def _text(self, option: str, default: str) -> str:
        return text_of(self._options.get(option), default)


def blogs_of(tree: FileTree, config: MkDocsConfig) -> list[Blog]:
    """Return the blogs of a site, which may list the plugin more than once."""
    plugins = named_options(config.settings.get("plugins"), prefix="material/")
    instances = [options for name, options in plugins if name == "blog"]
    return [Blog(tree, config, options) for options in instances if is_on(options.get("enabled"), default=True)]


def _title(file: str, meta: Mapping[str, Any], body: str) -> str:
    """Return the title that MkDocs knows before it renders the page. A heading counts only if it comes first."""
    if meta.get("title"):
        return str(meta["title"])
    heading = _TITLE.match(body)
    if heading:
        return heading["title"].lstrip("# ")
    return stem(file).replace("-", " ").replace("_", " ")


def _normal(path: str) -> str:
    path = posixpath.normpath(path.strip("/"))
    return "" if path == "." else path


def _created(date: Any) -> str:
    """Return the date of creation from a post's `date`, which is that or a table of several."""
    return str(table(date).get("created", date))


def _time_of(date: Any) -> datetime | None:
    """Return when a post was created. Material takes a time without a zone for UTC."""
    try:
        created = datetime.fromisoformat(_created(date))
    except ValueError:
        return None
    return created.replace(tzinfo=created.tzinfo or UTC)
