"""What a VitePress configuration says about pages and their routes, as far as its literal values tell."""

import re
from dataclasses import dataclass
from functools import cached_property

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable
from sayso.base.globs import Globs
from sayso.base.paths import child, is_markdown, is_within, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import StatedSettings
from sayso.renderers.javascript import SPREAD, Script, Value, first_object
from sayso.renderers.path_patterns import PathRule, path_rule
from sayso.renderers.scripts import Scripts, find_module
from sayso.renderers.settings import GeneratorSettings
from sayso.renderers.verdicts import NavigationEntry
from sayso.renderers.vitepress.navigation import navigation_entries

_SLUG_FUNCTION = re.compile(r"(?:const|function) slugify\b.{0,800}", re.DOTALL)
_SLUG_PACKAGE = re.compile(r"""(?i)pinyin|translit|(?:from |require\()['"](?!\.)[\w@/-]{0,100}slug""")
_NEVER_BUILT = re.compile(r"(?:^|/)(?:\.|node_modules/|dist/)")
_READ_ON_GITHUB = re.compile(
    r"(?:README|CONTRIBUTING|CHANGELOG|CODE_OF_CONDUCT|SECURITY|LICENSE|AGENTS|CLAUDE)(?:[._-][\w-]+)?\.md"
)
_KEYS_OF_A_CONFIGURATION = frozenset({"themeConfig", "srcDir", "rewrites", "cleanUrls", "locales"})
_MAX_BASES = 16
_DEPENDENCY = re.compile(r"""(?<![\w/-])vitepress["']?: *["']?(?:[\^~]|>=)?(?P<version>\d|next)""")
_IGNORED_DEAD_LINKS = re.compile(r"\bignoreDeadLinks: *\[(?P<list>(?:[^\[\]]|\[[^\[\]]{0,99}\]){0,5000}+)")
# A quoted link, or the plain text with which a regular expression starts.
_IGNORED_TEXT = re.compile(r"""(?:^|,)\s*+(?:['"]|/\^?)(?P<text>(?:[\w-]|\\[./]|(?<=['"\w])[./](?=\w)){3,200})""")
_HEADING_IN_A_TEXT = re.compile(r"(?:^|[`'\"]|\\n)#{1,6} (?P<text>\w[\w -]{0,80})", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class VitePressConfig:
    """One site. Its folders and files are paths of the project."""

    home: str  # holds `.vitepress`
    source: str  # holds the pages
    file: str = ""
    public: str | None = None  # where the copied files are, if not in `public`
    base: str | None = "/"
    clean_urls: bool = False
    excluded: tuple[str, ...] = ()
    rewrites: tuple[PathRule, ...] = ()
    unknown: str = ""  # a setting that decides the routes, and is code
    is_version_2: bool = False
    has_own_slugs: bool = False
    slugs_keep_case: bool = False
    may_transliterate: bool = False  # those slugs may come from a package that spells other scripts in Latin letters
    served_by_others: tuple[str, ...] = ()  # parts of the links that the build is told not to check
    writes_files: bool = False  # a hook or a plugin may add feeds and the like
    added_headings: tuple[str, ...] = ()  # those that the site's own plugins may add to a page
    navigation: tuple[NavigationEntry, ...] = ()

    def built_path(self, file: str) -> str | None:
        """Return the path from the source folder under which a page is built, or would be if it were not excluded."""
        path = self._from_source(file)
        if not is_within(file, self.source) or not file.endswith(".md") or _NEVER_BUILT.search(path):
            return None
        for rule in self.rewrites:
            rewritten = rule.apply(path)
            if rewritten is not None:
                return rewritten.lstrip("/")
        return path

    def excludes(self, file: str) -> bool:
        return self._exclusions.match(self._from_source(file))

    def shows(self, file: str) -> bool:
        """Return whether people read a file on the site, and not on GitHub."""
        if not is_markdown(file):
            return True
        built_path = self.built_path(file)
        if built_path is None:  # a theme may use Markdown files as components
            return is_within(file, child(self.home, ".vitepress/theme")) and not file.endswith("README.md")
        if not _READ_ON_GITHUB.fullmatch(file.rpartition("/")[2]):
            return True
        is_beside_the_site = parent(file) == self.home and built_path == self._from_source(file)
        return not is_beside_the_site and not self.excludes(file)

    @cached_property
    def _exclusions(self) -> Globs:
        return _globs(self.excluded)

    def _from_source(self, file: str) -> str:
        return file.removeprefix(self.source).lstrip("/")


def read_config(tree: FileTree, folder: str, stated: StatedSettings) -> VitePressConfig:
    """Return the site that a `.vitepress` folder stands for. Raises `Unreadable`."""
    home = parent(folder)
    file = find_module(tree, child(folder, "config"))
    if file is None:
        return VitePressConfig(home=home, source=home)
    scripts = Scripts(tree)
    values = _top_values(scripts.load(file))
    settings = GeneratorSettings(file, values, stated)

    source = tree.join(home, settings.get("srcDir", ".").rstrip("/") or ".")
    if source is None or not tree.is_folder(source):
        settings.unknown.add("srcDir")
        source = home
    rewrites = _rewrites(settings)
    base = "/" + settings.get("base", "/").strip("/")
    public = _nested(values, "vite", "publicDir")
    code = "\n".join(scripts.texts.values())
    return VitePressConfig(
        home=home,
        source=source,
        file=file,
        public=tree.join(source, public) if isinstance(public, str) else None,
        base=None if "base" in settings.unknown else base.rstrip("/") + "/",
        clean_urls=settings.get("cleanUrls", False) or "cleanUrls" in settings.unknown,
        excluded=_excluded(settings),
        rewrites=rewrites,
        unknown=max(settings.unknown & {"srcDir", "rewrites"}, default=""),
        is_version_2=settings.get("version", _installed_version(tree, home)) >= 2,
        has_own_slugs=_nested(values, "markdown", "anchor", "slugify") is not None,
        slugs_keep_case=_keeps_case(code),
        may_transliterate=bool(_SLUG_PACKAGE.search(code)),
        served_by_others=_served_by_others(code),
        writes_files=any(key in values for key in ("buildEnd", "pwa", "extends")) or "plugins" in code,
        added_headings=tuple(match["text"] for match in _HEADING_IN_A_TEXT.finditer(code + _plugins(tree, folder))),
        navigation=tuple(navigation_entries([values, *_additional_configs(tree, source, scripts)], scripts)),
    )


def _keeps_case(code: str) -> bool:
    """Return whether the scripts define a slug function that has no step to lower the case."""
    definition = _SLUG_FUNCTION.search(code)
    return definition is not None and ".replace" in definition[0] and "LowerCase" not in definition[0]


def _top_values(script: Script) -> dict[str, Value]:
    """Return the settings, with those of the configurations that are spread into them or that they extend."""
    top = first_object(script.exported)
    if top is None:  # a function returns it
        objects = (value for value in script.everything() if isinstance(value, dict))
        top = next((value for value in objects if not _KEYS_OF_A_CONFIGURATION.isdisjoint(value)), {})
    layers = [top]
    for layer in layers:
        bases = [layer.get("extends"), *getattr(layer.get(SPREAD), "values", ())]
        if len(layers) < _MAX_BASES:
            layers += filter(None, map(first_object, bases))
    values: dict[str, Value] = {}
    for layer in reversed(layers):
        values.update(layer)
    return values


def _nested(value: Value, *keys: str) -> Value:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _rewrites(settings: GeneratorSettings) -> tuple[PathRule, ...]:
    rules = []
    for source, destination in settings.table("rewrites").items():
        rule = path_rule(source, str(destination)) if isinstance(destination, str) else None
        if rule is None:
            settings.unknown.add("rewrites")
        else:
            rules.append(rule)
    return tuple(rules)


def _excluded(settings: GeneratorSettings) -> tuple[str, ...]:
    patterns = tuple(settings.texts("srcExclude"))
    try:
        _globs(patterns)
    except UsageError as error:
        raise Unreadable("has a pattern in `srcExclude` with too many alternatives", "Split it up.") from error
    return patterns


def _globs(patterns: tuple[str, ...]) -> Globs:
    """Unlike in `.gitignore`, a pattern without a slash matches only at the top."""
    anchored = [f"/{pattern.removeprefix('./').lstrip('/')}" for pattern in patterns]
    return Globs(pattern.replace("/**.md", "/**/*.md") for pattern in anchored)


def _installed_version(tree: FileTree, folder: str) -> int:
    """Return the major version that the nearest list of packages asks for, or else that of the stable release."""
    for name in ("package.json", "pnpm-workspace.yaml"):
        dependency = _DEPENDENCY.search(tree.text_or_nothing(child(folder, name)))
        if dependency:
            return 2 if dependency["version"] == "next" else int(dependency["version"])
    if not folder or folder.endswith(".."):
        return 1
    return _installed_version(tree, parent(folder))


def _served_by_others(code: str) -> tuple[str, ...]:
    setting = _IGNORED_DEAD_LINKS.search(code)
    if setting is None:
        return ()
    entries = re.sub(r"(?m)(?:^|\s)// .*", "", setting["list"])
    return tuple(match["text"].replace("\\", "") for match in _IGNORED_TEXT.finditer(entries))


def _plugins(tree: FileTree, folder: str) -> str:
    """Return the code of the site's own plugins, which Vite's configuration may load."""
    return "\n".join(tree.text_or_nothing(file) for file in tree.files_below(child(folder, "plugins")))


def _additional_configs(tree: FileTree, source: str, scripts: Scripts) -> list[Value]:
    """Return what the file `config` at the top of the pages, and that of each locale, adds in version 2."""
    folders = [source, *(child(source, name) for name in tree.names_in(source) if not name.startswith("."))]
    configs = []
    for folder in folders:
        file = find_module(tree, child(folder, "config"))
        if file and "defineAdditionalConfig" in tree.text_or_nothing(file):
            configs.append(scripts.load(file).exported)
    return configs
