"""What can be read off a Docusaurus configuration without running it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.markdown.page import Link
from sayso.renderers.contract import StatedSettings
from sayso.renderers.docusaurus.content import Content, ContentKind, read_content
from sayso.renderers.javascript import Code, Script, first_object, within
from sayso.renderers.javascript_tokens import Located
from sayso.renderers.settings import GeneratorSettings

_CONTENT_PLUGIN = re.compile(r"content-(?P<kind>docs|blog|pages)$")
_PLUGIN_WITHOUT_ROUTES = re.compile(
    r"pwa|gtag|google-|analytics|umami|posthog|matomo|sitemap|ideal-image|svgr|sass|tailwind|mermaid|zoom|codeblock"
    r"|search|theme-classic|client-redirects"
)


@dataclass(frozen=True, kw_only=True)
class DocusaurusConfig:
    """Where a site keeps its files, and at which routes it serves them."""

    home: str  # the folder of the configuration
    contents: tuple[Content, ...]
    file: str = ""
    base_url: str = "/"
    trailing_slash: bool | None = None
    static: tuple[str, ...] = ()
    redirects: tuple[tuple[str, Link], ...] = ()  # each old route, with where it leads
    has_other_plugins: bool = False  # which may add routes of their own
    routes_are_code: str = ""  # the name of a setting that may add any route at all


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> DocusaurusConfig:
    """Return what a `docusaurus.config.*` file says. Raises `Unreadable`."""
    home = parent(file)
    settings = GeneratorSettings(file, _site_options(Script(tree.read(file).text)), stated)
    plugins = [_name_and_options(entry) for key in ("plugins", "themes") for entry in settings.items(key)]
    static = settings.texts("staticDirectories") or ["static"]
    trailing_slash = settings.get("trailingSlash", False) if "trailingSlash" in settings else None

    contents: list[Content] = []
    for kind, options in _content_options(settings, plugins):
        contents += read_content(tree, home, kind, options)
    redirect_options = [options for name, options in plugins if "client-redirects" in name]
    is_known = [_CONTENT_PLUGIN.search(name) or _PLUGIN_WITHOUT_ROUTES.search(name) for name, _ in plugins]
    return DocusaurusConfig(
        home=home,
        contents=tuple(contents),
        file=file,
        base_url=f"/{settings.get('baseUrl', '/').strip('/')}/".replace("//", "/"),
        trailing_slash=trailing_slash,
        static=tuple(tree.join(home, folder) or child(home, "static") for folder in static),
        redirects=tuple(redirect for options in redirect_options for redirect in _redirects(options)),
        has_other_plugins=not all(is_known) or not settings.unknown.isdisjoint(("plugins", "themes")),
        routes_are_code=_setting_that_adds_any_route(settings, redirect_options),
    )


def _site_options(script: Script) -> Mapping[str, Any]:
    """Return the exported object, or else the one that a function of the file seems to return."""
    exported = first_object(script.exported)
    if exported is not None:
        return exported
    for value in script.everything():
        if isinstance(value, dict) and ("presets" in value or "baseUrl" in value):
            return value
    return {"presets": Code()}


def _name_and_options(entry: object) -> tuple[str, Mapping[str, Any]]:
    """Return both parts of an entry of `plugins` or `presets`. A name that is code may hold a literal."""
    name, *rest = entry if isinstance(entry, list) and entry else [entry]
    if isinstance(name, Code) and name.callee in ("require", "require.resolve"):
        name = next(iter(name.values), "")
    options = rest[0] if rest else {}
    return name if isinstance(name, str) else "", options if isinstance(options, dict) else {}


def _content_options(
    settings: GeneratorSettings, plugins: list[tuple[str, Mapping[str, Any]]]
) -> Iterator[tuple[ContentKind, Mapping[str, Any]]]:
    """Yield the options of each plugin that makes pages: those listed on their own, and those of the preset."""
    replaced = set()
    for name, options in plugins:
        plugin = _CONTENT_PLUGIN.search(name)
        if plugin:
            yield ContentKind(plugin["kind"]), options
            if "id" not in options:
                replaced.add(plugin["kind"])
    preset: dict[str, Any] = {}
    for entry in settings.items("presets"):
        _, preset_options = _name_and_options(entry)
        preset.update(preset_options)
    for kind in ContentKind:
        options = preset.get(kind, {})
        if options is not False and kind not in replaced:
            stated = settings.table(kind)
            yield kind, {**options, **stated} if isinstance(options, dict) else stated


def _redirects(options: Mapping[str, Any]) -> Iterator[tuple[str, Link]]:
    for redirect in within(options.get("redirects")):
        if not isinstance(redirect, dict):
            continue
        destination = redirect.get("to")
        if isinstance(destination, Located):
            for old in within(redirect.get("from")):
                if isinstance(old, str):
                    yield str(old), destination.as_link()


def _setting_that_adds_any_route(settings: GeneratorSettings, redirect_options: list[Mapping[str, Any]]) -> str:
    if "presets" in settings.unknown:
        return "presets"
    for options in redirect_options:
        has_computed_list = any(isinstance(value, Code) for value in within(options.get("redirects")))
        if has_computed_list or "createRedirects" in options:
            return "plugins"
    return ""
