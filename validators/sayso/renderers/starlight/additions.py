"""The routes that have no page in the docs: those of redirects, plugins and hosts. Most are known only as globs."""

import re
from collections.abc import Iterator

from sayso.base.paths import child
from sayso.filetree import FileTree
from sayso.renderers.hosts import rules_in_netlify_toml, rules_in_redirects_file, rules_in_vercel_json
from sayso.renderers.javascript import SPREAD, Code, Script, Value, within

# What a plugin adds by default, by a word in the name of its package.
_ROUTES_BY_PLUGIN = {
    "blog": ("blog", "blog/[0-9]", "blog/[0-9][0-9]", "blog/tags/*", "blog/authors/*", "blog/rss.xml"),
    "typedoc": ("api", "api/*"),
    "llms": ("llms*.txt", "_llms-txt/*"),
    "tags": ("tags", "tags/*"),
    "obsidian": ("notes", "notes/*"),
    "robots": ("robots.txt",),
    "dot-md": ("*.md",),
    "md-txt": ("*.md", "*.md.txt"),
    "page-actions": ("*.md", "llms.txt"),
}
_OPTIONS_THAT_NAME_A_ROUTE = ("base", "output", "outputDirectory", "route", "pattern")
_PARAMETER = re.compile(r"\[[^\[\]]*+\]|:\w++[*+?]?|\([^()]*+\)")


def as_glob(pattern: str) -> str:
    """Return a route with parameters, such as `/blog/[slug]` or `/blog/:slug`, as a glob without outer slashes."""
    return _PARAMETER.sub("*", pattern).strip("/")


def destination(redirect: Value) -> str | None:
    """Return where one of Astro's redirects leads, or None if that is code."""
    if isinstance(redirect, dict):
        redirect = redirect.get("destination")
    return redirect if isinstance(redirect, str) else None


def literal_redirects(redirects: dict[str, Value]) -> Iterator[tuple[str, str]]:
    for route, redirect in redirects.items():
        if route != SPREAD and "[" not in route:
            yield str(route), str(destination(redirect) or "")


def computed_redirects(redirects: dict[str, Value]) -> Iterator[str]:
    """Yield the routes with parameters, and those that a function which makes redirects is given."""
    routes = [route for route in redirects if "[" in route]
    return map(as_glob, routes + _routes_in(redirects.get(SPREAD)))


def hides_redirects(redirects: dict[str, Value]) -> bool:
    """Return whether some redirects are made by code that gives no sign of their routes."""
    return SPREAD in redirects and not _routes_in(redirects[SPREAD])


def redirects_of_hosts(tree: FileTree, home: str, public: str) -> Iterator[str]:
    """Yield what Netlify, Cloudflare or Vercel is told to redirect, apart from rules for the whole site."""
    rules = [
        *rules_in_redirects_file(tree.text_or_nothing(child(public, "_redirects"))),
        *rules_in_vercel_json(tree.text_or_nothing(child(home, "vercel.json"))),
        *rules_in_netlify_toml(tree.text_or_nothing(child(home, "netlify.toml"))),
    ]
    globs = [as_glob(rule.source) for rule in rules]
    return (glob for glob in globs if glob.strip("*/"))


def routes_of_plugins(script: Script, collections: list[Value]) -> Iterator[str]:
    """Yield what the plugins may add, from their names and their options."""
    modules = script.imports
    for call in script.everything():
        if not isinstance(call, Code) or call.callee in ("defineConfig", "starlight", ""):
            continue
        name = f"{modules.get(call.callee, '')} {call.callee}".lower()
        folders = list(_folders_named_in(call))
        yield from _with_all_below(folders)
        for word, globs in _ROUTES_BY_PLUGIN.items():
            if word in name and not folders:
                prefix = _option(call, "prefix") or "blog"
                yield from (glob.replace("blog", prefix) for glob in globs)
    for call in collections:
        if isinstance(call, Code) and call.callee == "changelogsLoader":
            yield from _with_all_below(list(_folders_named_in(call)))


def _folders_named_in(call: Code) -> Iterator[str]:
    for options in _options_of(call):
        for key in _OPTIONS_THAT_NAME_A_ROUTE:
            folder = options.get(key)
            if isinstance(folder, str) and as_glob(folder).strip("*./"):
                yield as_glob(folder)


def _options_of(call: Code) -> Iterator[dict[str, Value]]:
    """Yield each object that a call is given, alone or in a list."""
    for argument in call.values:
        for value in argument if isinstance(argument, list) else [argument]:
            if isinstance(value, dict):
                yield value


def _option(call: Code, key: str) -> str:
    values = [options.get(key) for options in _options_of(call)]
    return next((value.strip("/") for value in values if isinstance(value, str)), "")


def _with_all_below(folders: list[str]) -> list[str]:
    return folders + [f"{folder}/*" for folder in folders]


def _routes_in(code: Value) -> list[str]:
    return [value for value in within(code) if isinstance(value, str) and value.startswith("/") and value != "/"]
