"""The route of one file, from the patterns of the site and the file's front matter."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sayso.base.paths import is_markdown, parent, stem
from sayso.renderers.jekyll.config import JekyllConfig, texts_in
from sayso.renderers.jekyll.sources import DATED_NAME, POSTS, Source
from sayso.renderers.routes import normal_route

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_FORMATS = {
    "year": "%Y",
    "short_year": "%y",
    "month": "%m",
    "short_month": "%b",
    "long_month": "%B",
    "day": "%d",
    "y_day": "%j",
    "w_year": "%G",
    "week": "%V",
    "w_day": "%u",
    "short_day": "%a",
    "long_day": "%A",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
}
_CONVERTED_ENDINGS = {".scss": ".css", ".sass": ".css", ".coffee": ".js", ".adoc": ".html", ".textile": ".html"}
_PLACEHOLDER = re.compile(r":(?P<name>[a-z]+(?:_[a-z]+)*)")
_DATE = re.compile(
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"
    r"(?:[T ]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?[.\d]* ?(?P<zone>Z|[+-]\d\d:?\d\d)?)?"
)

FrontMatter = Mapping[str, Any]


def page_route(config: JekyllConfig, source: Source, meta: FrontMatter) -> str:
    """Return the route of a rendered file that is in no collection."""
    ending = _output_ending(source.path)
    if ending not in (".html", ".htm", ".xhtml"):
        pattern = "/:path/:basename:output_ext"
    elif stem(source.path) == "index":
        pattern = "/:path/"
    else:
        pattern = "/:path/:basename" + _suffix(config)
    values = {"path": parent(source.path), "basename": stem(source.path), "output_ext": ending}
    return built_route(_filled(_permalink(meta) or pattern, values), ending)


def document_route(config: JekyllConfig, source: Source, meta: FrontMatter, options: Mapping[str, Any]) -> str:
    """Return the route of a post or of another document, whose collection has these `options`."""
    name = stem(source.path)
    dated = DATED_NAME.fullmatch(name)
    slug = "".join(texts_in(meta.get("slug"))) or (dated["slug"] if dated else name)
    categories = _categories(source, meta)
    ending = _output_ending(source.path)
    # A plugin that adds a placeholder most likely takes it from the front matter.
    values = {key: str(value) for key, value in meta.items() if type(value) in (str, int)}
    values |= {
        "collection": source.collection,
        "path": _path_in_collection(source),
        "name": _slugified(name),
        "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", slug).strip("-"),
        "slug": _slugified(slug),
        "categories": "/".join(categories),
        "slugified_categories": "/".join(map(_slugified, categories)),
        "output_ext": ending,
    }
    date = _date(str(meta.get("date")), config.text("timezone")) or _date(name, "")
    if date:
        values |= {key: date.strftime(code) for key, code in _DATE_FORMATS.items()}
        values |= {"i_month": str(date.month), "i_day": str(date.day)}
    return built_route(_filled(_permalink(meta) or _pattern(config, source, options), values), ending)


def copied_route(config: JekyllConfig, source: Source, options: Mapping[str, Any]) -> str:
    """Return the route of a file that is copied as it is."""
    if not source.collection:
        return f"/{source.path}"
    values = {"collection": source.collection, "path": _path_in_collection(source), "name": stem(source.path)}
    route = _filled(_pattern(config, source, options), values | {"output_ext": "", "title": ""})
    return normal_route(route).rstrip("/") + posixpath.splitext(source.path)[1]


def built_route(url: str, ending: str = ".html") -> str:
    """Return the route of the file that Jekyll writes for a URL."""
    route = normal_route(url)
    return route if route.endswith(("/", ending)) else route + ending


def _permalink(settings: Mapping[str, Any]) -> str:
    return unquote("".join(texts_in(settings.get("permalink"))))


def _site_pattern(config: JekyllConfig) -> str:
    style = config.text("permalink") or "date"
    return _STYLES.get(style, style)


def _pattern(config: JekyllConfig, source: Source, options: Mapping[str, Any]) -> str:
    if source.collection == POSTS:
        return _permalink(options) or _site_pattern(config)
    return _permalink(options) or "/:collection/:path" + _suffix(config)


def _suffix(config: JekyllConfig) -> str:
    """Return how routes end where no pattern is given, which follows the pattern of the posts."""
    return "/" if _site_pattern(config).endswith("/") else ""


def _filled(pattern: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: values.get(match["name"], match[0]), pattern)


def _output_ending(path: str) -> str:
    _, ending = posixpath.splitext(path)
    return ".html" if is_markdown(path) else _CONVERTED_ENDINGS.get(ending, ending)


def _path_in_collection(source: Source) -> str:
    path, _ = posixpath.splitext(source.path)
    return path.replace(f"_{source.collection}/", "", 1)


def _slugified(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()


def _categories(source: Source, meta: FrontMatter) -> list[str]:
    """Return the folders above `_posts`, and then the categories in the front matter."""
    above, _, _ = source.path.partition(f"_{source.collection}/")
    listed = meta.get("categories")
    names = above.split("/")
    names += listed.split() if isinstance(listed, str) else texts_in(listed)
    names += texts_in(meta.get("category"))
    return list(dict.fromkeys(name.lower() for name in names if name))


def _date(text: str, timezone: str) -> datetime | None:
    """Return the date at the start of a text, as a clock in the site's time zone shows it. Builds run in UTC."""
    match = _DATE.match(text)
    if not match:
        return None
    parts = {name: int(value or 0) for name, value in match.groupdict().items() if name != "zone"}
    with suppress(ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        written = "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}".format(**parts)
        if not match["zone"] and not match["second"]:  # with seconds, YAML reads a time as UTC
            return datetime.fromisoformat(written)
        date = datetime.fromisoformat(written + (match["zone"] or "Z"))
        return date.astimezone(ZoneInfo(timezone) if timezone else UTC)
    return None
