"""The redirects that a host such as Netlify adds, from `_redirects`, a template for it, or `netlify.toml`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import child
from sayso.filetree import FileTree
from sayso.renderers.hosts import rules_in_netlify_toml, rules_in_redirects_file
from sayso.renderers.hugo.config import HugoConfig

COMPUTED = "\ue001"  # stands for what a template's action writes

_ACTION = re.compile(r"\{\{[^{}]*+\}\}")
_FORMATTED_PATH = re.compile(r'printf "(?P<path>/[^"\s]*+)"')
_LIST_OF_NAMES = re.compile(r'\bslice((?: "[\w-]++")++)')
_PLACEHOLDER = re.compile(r":[A-Za-z_]\w*")
_WILDCARD = re.compile(rf"(/\*$|\*|{_PLACEHOLDER.pattern}|{COMPUTED})")
_MAX_WILDCARDS = 4


class Redirect(NamedTuple):
    """One rule."""

    file: str
    source: str
    destination: str

    @property
    def is_literal(self) -> bool:
        """Whether it leads to one route of the same site."""
        is_internal = self.destination.startswith("/") and not self.destination.startswith(("//", "/.netlify/"))
        return is_internal and not _WILDCARD.search(self.destination)

    def apply(self, route: str) -> str | None:
        """Return where this rule sends a route, or None if it does not apply."""
        parts = _WILDCARD.split(self.source.rstrip("/"))
        if not route.startswith(parts[0]) or len(parts) > 2 * _MAX_WILDCARDS + 1:
            return None
        wildcards = parts[1::2]
        expressions = {"/*": "(?:/|$)(.*)", "*": "(.*)"}
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = [expressions.get(wildcard, "([^/]+)") for wildcard in wildcards]
        match = re.fullmatch("".join(parts), route.rstrip("/")[:300])
        if not match:
            return None
        names = [":splat" if wildcard in expressions else wildcard for wildcard in wildcards]
        values = dict(zip(names, match.groups(), strict=True))
        return _PLACEHOLDER.sub(lambda name: values.get(name[0], name[0]), self.destination)


def read_redirects(tree: FileTree, config: HugoConfig) -> Iterator[Redirect]:
    """Yield the rules in the order in which the host tries them."""
    folders = [mount.source for mount in config.mounts("static") if mount.source is not None]
    files = [child(folder, "_redirects") for folder in (*folders, config.home)]
    for file in (*files, *config.templates.redirects):
        yield from _rules_in(file, tree.text_or_nothing(file))
    for file in netlify_files(tree, config):
        for rule in rules_in_netlify_toml(tree.text_or_nothing(file)):
            yield Redirect(file=file, source=rule.source, destination=rule.destination)


def netlify_files(tree: FileTree, config: HugoConfig) -> list[str]:
    files = dict.fromkeys((child(config.home, "netlify.toml"), "netlify.toml"))
    return [file for file in files if tree.is_file(file)]


def _rules_in(file: str, text: str) -> Iterator[Redirect]:
    for rule in rules_in_redirects_file(_ACTION.sub(COMPUTED, text)):
        yield Redirect(file=file, source=rule.source, destination=rule.destination)
    yield from (Redirect(file=file, source=source, destination=COMPUTED) for source in _composed_sources(text))


def _composed_sources(text: str) -> Iterator[str]:
    """Yield the sources that a template may put together, from a format or a list of names, before it writes a line."""
    for match in _FORMATTED_PATH.finditer(text):
        source = re.sub(r"%-?\d*[sv]", "*", match["path"])
        if source.strip("/*"):
            yield source
    if "printf" in text:
        for names in _LIST_OF_NAMES.findall(text):
            for name in names.replace('"', " ").split():
                yield from (f"/{name}/*", f"/{COMPUTED}/{name}/*")
