"""What a site's configuration says about its pages and their addresses."""

import re
from dataclasses import dataclass
from functools import cached_property

from sayso.base.errors import ParseError
from sayso.base.files import Unreadable
from sayso.base.paths import basename, child, parent
from sayso.filetree import FileTree
from sayso.renderers.contract import StatedSettings
from sayso.renderers.hugo.mounts import Modules, Mount, read_modules
from sayso.renderers.hugo.options import Options, configuration_files, is_main, read_options
from sayso.renderers.hugo.templates import Templates, read_templates

# Python may take very long over a repeated group or many repeats, where Go does not.
_COSTLY_EXPRESSION = re.compile(r"\)[*+{]|^(?:[^*+{?|]*+[*+{?|]){6}")


@dataclass(frozen=True, kw_only=True)
class HugoConfig:
    """One site."""

    home: str
    file: str  # the main configuration file
    files: tuple[str, ...]
    options: Options
    modules: Modules
    templates: Templates

    @cached_property
    def default_language(self) -> str:
        wanted = self.options.text("defaultContentLanguage", "en").lower()
        codes = list(self.options.table("languages").named_tables())
        if codes and wanted not in codes:
            return codes[0]
        return wanted

    @cached_property
    def languages(self) -> dict[str, Options]:
        """The options of each language, the default one first."""
        tables = {self.default_language: Options({}), **self.options.table("languages").named_tables()}
        return {code: self.options.overlaid(table) for code, table in tables.items()}

    @cached_property
    def is_multihost(self) -> bool:
        """Whether each language has a host of its own."""
        tables = self.options.table("languages").named_tables().values()
        return len(tables) > 1 and all(table.text("baseURL") for table in tables)

    @cached_property
    def duplicates_resources(self) -> bool:
        """Whether each language gets its own copy of the resources that translations share."""
        return self.is_multihost or self.options.flag("markup.goldmark.duplicateResourceFiles")

    @cached_property
    def base_path(self) -> str:
        url = self.options.text("baseURL")
        if self.is_multihost:
            return "/"
        if "//" in url or not url.startswith("/"):
            _, _, url = url.rpartition("//")[2].partition("/")
        return f"/{url.strip('/')}/".replace("//", "/")

    def prefix(self, language: str) -> str:
        """Return the folder of the built site that holds a language's pages."""
        is_at_top = not self.is_multihost and not self.options.flag("defaultContentLanguageInSubdir")
        if language == self.default_language and is_at_top:
            return ""
        return language

    def is_disabled(self, language: str) -> bool:
        disabled = [code.lower() for code in self.options.texts("disableLanguages")]
        return language in disabled or self.languages[language].flag("disabled")

    def builds(self, kind: str) -> bool:
        """Return whether the site has pages of a kind, such as "term" or "rss"."""
        return kind not in [name.lower() for name in self.options.texts("disableKinds")]

    def mounts(self, component: str) -> list[Mount]:
        return [mount for mount in self.modules.mounts if mount.component == component]

    def own_content_folders(self) -> list[str]:
        sources = [mount.source for mount in self.mounts("content") if mount.is_own and mount.source is not None]
        return list(dict.fromkeys(sources))

    def shows(self, file: str) -> bool:
        """Return whether Hugo reads a file as content. Those named in capitals beside its own files are GitHub's."""
        if parent(file) in ("", self.home) and basename(file).partition(".")[0].isupper():
            return False
        if self.ignores(file):
            return False
        return any(mount.path_of(file) is not None for mount in self._content_mounts)

    def ignores(self, file: str) -> bool:
        return any(pattern.search(f"/{file}") for pattern in self._ignored)

    @cached_property
    def _content_mounts(self) -> list[Mount]:
        return self.mounts("content")

    @cached_property
    def _ignored(self) -> list[re.Pattern[str]]:
        patterns = []
        for expression in self.options.texts("ignoreFiles"):
            if _COSTLY_EXPRESSION.search(expression):
                continue
            try:
                patterns.append(re.compile(expression))
            except (re.error, RecursionError, OverflowError):
                continue
        return patterns


def read_config(tree: FileTree, home: str, sign: str, stated: StatedSettings) -> HugoConfig | None:
    """Return the site whose main configuration file is `sign`, or None if that file is no such thing."""
    files = configuration_files(tree, home)
    if sign != next(filter(is_main, files), None):
        return None
    options = Options({})
    try:
        for file in files:
            options = options.overlaid(_read_part(tree, file, sign))
    except (Unreadable, ParseError):
        if _is_surely_hugos(tree, home, sign):
            raise
        return None
    options = options.overlaid(Options.of(stated.get(sign)))
    modules = read_modules(tree, home, options)
    templates = read_templates(tree, home, modules)
    return HugoConfig(home=home, file=sign, files=tuple(files), options=options, modules=modules, templates=templates)


def assumed_config(folder: str) -> HugoConfig:
    """Return a site of which only the content folder is known."""
    home = parent(folder)
    mounts = (Mount(source=folder, component="content"), Mount(source=child(home, "static"), component="static"))
    return HugoConfig(
        home=home,
        file="",
        files=(),
        options=Options({"markup": {"goldmark": {"renderer": {"unsafe": True}}}}),
        modules=Modules(mounts=mounts, absent=("its theme",)),
        templates=Templates(),
    )


def _is_surely_hugos(tree: FileTree, home: str, file: str) -> bool:
    """Return whether damage to a configuration is worth a finding. Another program's may not be meant to parse."""
    if basename(file).startswith("hugo.") or tree.is_folder(child(home, "content")):
        return True
    text = tree.text_or_nothing(file)
    return "baseURL" in text or "contentDir" in text


def _read_part(tree: FileTree, file: str, main_file: str) -> Options:
    """Return one file's options. Damage is reported at the main file, and so must name any other."""
    if file == main_file:
        return read_options(tree, file)
    try:
        return read_options(tree, file)
    except Unreadable as error:
        raise Unreadable(f"goes with `{file}`, which {error.reason}", error.fix) from error
    except ParseError as error:
        reason = f"goes with `{file}`, which is not valid YAML on line {error.line}: {error.message}"
        raise Unreadable(reason, error.fix) from error
