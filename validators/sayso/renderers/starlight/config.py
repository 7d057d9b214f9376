"""What the literal values in `astro.config.*`, and in the files beside it, say about a Starlight site."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sayso.base.files import Unreadable
from sayso.base.paths import child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import StatedSettings
from sayso.renderers.javascript import SPREAD, Code, Script, Value, first_object, within
from sayso.renderers.routes import normal_route
from sayso.renderers.scripts import Scripts, find_module
from sayso.renderers.settings import GeneratorSettings, how_to_state, where_to_state
from sayso.renderers.starlight import additions
from sayso.renderers.starlight.navigation import navigation_entries
from sayso.renderers.starlight.syntax import StarlightDialect
from sayso.renderers.verdicts import NavigationEntry

_PACKAGE = "@astrojs/starlight"
_PLUGIN_NAME = re.compile(r"(?i)\b(?:remark|rehype|satteri|starlight-|astro-)[\w-]*+")
_MARKDOWN_PLUGINS = re.compile(r"\b(?:remark|rehype|mdast|hast)Plugins\s*+:\s*+\[([^\]{]*+)")
_REWRITES_LINKS = re.compile(r"(?i)link|base|href|url")
_LEAVES_LINKS = re.compile(r"(?i)valid|check|external|autolink|card|sidebar|nav")
_SETS_IDS = re.compile(r"(?i)heading-?id\b|header-?id|custom-?(?:heading|id|slug)|attr")
_ASTRO_VERSION = re.compile(r'"astro"\s*:\s*"[~^]?(?P<major>\d{1,3})')
_FIRST_ASTRO_TO_KEEP_A_LAST_HYPHEN = 6


@dataclass(frozen=True, kw_only=True)
class StarlightConfig:
    """The settings that decide where a site's links lead."""

    docs: str
    pages: str  # Astro's own, whose paths are their routes
    public: str
    file: str = ""
    dialect: StarlightDialect = field(default_factory=StarlightDialect)
    base_path: str | None = "/"
    page_ending: str = "/"  # of a page's URL: a slash, `.html` or nothing
    locales: tuple[str, ...] = ()  # by their folders, with "" for the root locale
    default_locale: str = ""
    aliases: tuple[tuple[str, str], ...] = ()  # each prefix of an import, and the folder that it stands for
    redirects: tuple[tuple[str, str], ...] = ()
    possible_routes: tuple[str, ...] = ()  # globs for what plugins and hosts may add
    rewrites_links: bool = False  # a plugin may resolve links to files, or put the base path before them
    advice: str = ""  # how to state the setting that is code, if that leaves any route possible
    navigation: tuple[NavigationEntry, ...] = ()

    def alias_of(self, path: str) -> tuple[str, str] | None:
        """Return the longest alias that a path starts with, and its folder."""
        return max((alias for alias in self.aliases if path.startswith(alias[0])), default=None)


def read_config(tree: FileTree, file: str, stated: StatedSettings) -> StarlightConfig | None:
    """Return a site's settings, or None if it is no Starlight site with pages of its own. Raises `Unreadable`."""
    home = parent(file)
    scripts = Scripts(tree)
    script = scripts.load(file)
    manifest = tree.text_or_nothing(child(home, "package.json"))
    if _PACKAGE not in scripts.texts[file] and f'"{_PACKAGE}"' not in manifest:
        return None
    astro = _astro_options(script)
    starlight = _starlight_options(script)
    code = "\n".join(scripts.texts.values())
    plugins = set(_PLUGIN_NAME.findall(code))
    for listed in _MARKDOWN_PLUGINS.findall(code):  # a site's own plugins have names of any kind
        plugins.update(re.findall(r"\w+", listed))

    source = tree.join(home, GeneratorSettings(file, astro, stated).get("srcDir", "src")) or ""
    collections = _collections(tree, source)
    loader = _docs_loader(collections)
    loader_options = first_object(loader) or {}
    values: dict[str, Any] = {
        **astro,
        "locales": starlight.get("locales"),
        "defaultLocale": starlight.get("defaultLocale"),
        "generateId": "generateId" in loader_options,
        "rewritesLinks": any(_REWRITES_LINKS.search(name) and not _LEAVES_LINKS.search(name) for name in plugins),
    }
    settings = GeneratorSettings(file, values, stated)
    loaded_folder = loader_options.get("base")
    docs = tree.join(home, loaded_folder) if isinstance(loaded_folder, str) else child(source, "content/docs")
    if docs is None or not tree.is_folder(docs):
        return None
    docs = tree.find(docs).path

    base = settings.get("base", "/")
    redirects = settings.table("redirects")
    locales = _locales(settings, tree, docs)
    default_locale = settings.get("defaultLocale", locales[0] if len(locales) == 1 else "")
    aliases = tuple(_aliases(tree, home))
    public = tree.join(home, settings.get("publicDir", "public")) or child(home, "public")
    return StarlightConfig(
        docs=docs,
        pages=child(source, "pages"),
        public=public,
        file=file,
        dialect=StarlightDialect(
            math=any("math" in name.lower() for name in plugins),
            alias_prefixes=tuple(prefix for prefix, _ in aliases),
            explicit_ids=any(map(_SETS_IDS.search, plugins)),
            trims_last_hyphen=_trims_last_hyphen(manifest, code),
        ),
        base_path=None if "base" in settings.unknown else normal_route(f"{base}/"),
        page_ending=_page_ending(settings),
        locales=locales,
        default_locale=str(default_locale) if default_locale in locales else "",
        aliases=aliases,
        redirects=tuple(additions.literal_redirects(redirects)),
        possible_routes=(
            *additions.routes_of_plugins(script, collections),
            *additions.computed_redirects(redirects),
            *additions.redirects_of_hosts(tree, home, public),
        ),
        rewrites_links=settings.get("rewritesLinks", False),
        advice=_advice(settings, redirects),
        navigation=tuple(navigation_entries(scripts, starlight, astro.get("redirects"))),
    )


def _astro_options(script: Script) -> dict[str, Value]:
    exported = first_object(script.exported)
    if exported is not None:
        return exported
    objects = (value for value in script.everything() if isinstance(value, dict) and "integrations" in value)
    return next(objects, {"base": Code()})


def _starlight_options(script: Script) -> dict[str, Value]:
    """Return what the integration is called with. A site may wrap it in a function of its own."""
    names = [name for name, module in script.imports.items() if module == _PACKAGE] or ["starlight"]
    for value in script.everything():
        if isinstance(value, Code) and value.callee in names:
            return first_object(value) or {"locales": Code()}
    return {"locales": Code()}


def _collections(tree: FileTree, source: str) -> list[Value]:
    """Return every value in the file that defines the content collections."""
    file = find_module(tree, child(source, "content.config")) or find_module(tree, child(source, "content/config"))
    if file is None:
        return []
    return list(_script_or_nothing(tree, file).everything())


def _script_or_nothing(tree: FileTree, file: str) -> Script:
    try:
        return Script(tree.read(file).text)
    except Unreadable:
        return Script("")


def _docs_loader(collections: list[Value]) -> Value:
    for value in collections:
        if isinstance(value, dict) and "docs" in value:
            return (first_object(value["docs"]) or {}).get("loader")
    return None


def _locales(settings: GeneratorSettings, tree: FileTree, docs: str) -> tuple[str, ...]:
    """Return the folder of each locale. Where they are code, folders with names such as `pt-br` are taken for them."""
    names = list(settings.table("locales"))
    if "locales" in settings.unknown or SPREAD in names:
        names += [name for name in tree.names_in(docs) if re.fullmatch(r"[a-z]{2}(?:-\w{2,4})?", name)]
        names.append("root")
    return tuple(dict.fromkeys("" if name == "root" else str(name) for name in names if name != SPREAD))


def _aliases(tree: FileTree, home: str) -> Iterator[tuple[str, str]]:
    """Yield the `paths` of TypeScript's configuration, and the ways to start at the project's own folder."""
    typescript = _script_or_nothing(tree, child(home, "tsconfig.json")).json
    compiler = (first_object(typescript) or {}).get("compilerOptions")
    options = compiler if isinstance(compiler, dict) else {}
    base_url = options.get("baseUrl")
    start = tree.join(home, base_url) if isinstance(base_url, str) else home
    paths = options.get("paths")
    for pattern, targets in paths.items() if isinstance(paths, dict) else ():
        target = next((value for value in within(targets) if isinstance(value, str)), "")
        folder = tree.join(start or "", target.removesuffix("*") or ".")
        if pattern.endswith("/*") and target.endswith("*") and folder is not None:
            yield pattern.removesuffix("*"), folder
    yield "/src/", child(home, "src")
    yield "/public/", child(home, "public")
    if base_url is not None:
        yield "src/", child(start or "", "src")


def _page_ending(settings: GeneratorSettings) -> str:
    if settings.table("build").get("format") in ("file", "preserve"):
        return ".html"
    return "" if settings.get("trailingSlash", "") == "never" else "/"


def _trims_last_hyphen(manifest: str, code: str) -> bool | None:
    if "rehype-slug" in code or "headingIdCompat" in code:
        return None
    version = _ASTRO_VERSION.search(manifest)
    if not version:
        return None
    return int(version["major"]) < _FIRST_ASTRO_TO_KEEP_A_LAST_HYPHEN


def _advice(settings: GeneratorSettings, redirects: dict[str, Value]) -> str:
    if "redirects" in settings.unknown or additions.hides_redirects(redirects):
        return how_to_state(settings.file, "redirects")
    if settings.get("generateId", False):
        return (
            "The collection's `generateId` makes the routes. If it makes the usual ones, "
            f"state `generateId = false` {where_to_state(settings.file)}."
        )
    return ""
