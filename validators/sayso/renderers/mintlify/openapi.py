"""The pages that Mintlify makes from an OpenAPI description."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.filetree import FileTree
from sayso.renderers.mintlify.config import ApiDescription, MintlifyConfig
from sayso.renderers.routes import normal_route

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")


class ApiPages(NamedTuple):
    """The routes of the generated pages that are known, and the descriptions whose pages are not."""

    routes: set[str]
    unread: list[ApiDescription]


def api_pages(tree: FileTree, config: MintlifyConfig) -> ApiPages:
    """Return the pages that are made from all of a site's descriptions."""
    pages = ApiPages(routes=set(), unread=[])
    for api in config.apis:
        file = tree.join(config.folder, api.source.lstrip("/"))
        routes = _operation_routes(tree, file, api.directory) if file and api.kind == "openapi" else None
        if routes is None:
            pages.unread.append(api)
        else:
            pages.routes.update(routes)
    return pages


def _operation_routes(tree: FileTree, file: str, directory: str) -> list[str] | None:
    """Return the route of each operation's page, or None if the file does not tell them all."""
    description = _load(tree, file)
    if not isinstance(description, dict):
        return None
    routes = []
    counts: Counter[str] = Counter()
    for section in ("paths", "webhooks"):
        for path, item in _table(description.get(section)).items():
            if "$ref" in _table(item):
                return None
            for route in _routes_of(str(path), _table(item), directory, is_webhook=section == "webhooks"):
                routes.append(f"{route}-{counts[route]}" if counts[route] else route)
                counts[route] += 1
    return routes


def _routes_of(path: str, item: dict[str, Any], directory: str, *, is_webhook: bool) -> Iterator[str]:
    for method, value in item.items():
        operation = _table(value)
        if method not in _METHODS or operation.get("x-excluded"):
            continue
        href = _table(operation.get("x-mint")).get("href")
        if isinstance(href, str):
            yield normal_route(href)
            continue
        tags = operation.get("tags")
        folder = _file_name(tags[0]) if isinstance(tags, list) and tags else ""
        name_from_path = _file_name(path) if is_webhook else f"{method}-{_file_name(path)}"
        name = _file_name(operation.get("summary") or "") or name_from_path
        yield normal_route(f"{directory}/{folder}/{name}")


def _file_name(text: object) -> str:
    name = re.sub(r"\{[^{}]*\}", "-", str(text).replace(" ", "-"))
    name = name.removeprefix("-").removesuffix("-")
    return re.sub(r"[{}(),.'\n/]", "", name).replace("--", "-").lower()


def _load(tree: FileTree, file: str) -> object:
    from sayso.markdown import inert_yaml

    try:
        text = tree.read(file).text
        if file.endswith(".json"):
            return json.loads(text)
        return inert_yaml.load(text, configuration=True).value
    except (Unreadable, ParseError, ValueError, RecursionError):
        return None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
