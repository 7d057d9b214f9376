"""Which folders of the repository make up a site's content, static files, assets and layouts."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from sayso.base.paths import basename, child, is_within, parent
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.hugo.options import Options

_COMPONENTS = {"content": "contentDir", "static": "staticDir", "assets": "assetDir", "layouts": "layoutDir"}
_LOCAL_REPLACEMENT = re.compile(r"(?<!\S)(?P<module>\S++) (?:=>|->) (?P<folder>\.[^\s,]*)")


class Mount(NamedTuple):
    """A file or folder, and where Hugo sees it."""

    source: str | None  # None if it is in a module that the repository lacks
    component: str  # such as "content"
    target: str = ""  # from the top of the component
    languages: tuple[str, ...] = ()  # globs; without any, the default language
    included: tuple[str, ...] = ()  # globs, from the source
    excluded: tuple[str, ...] = ()
    is_own: bool = True  # as opposed to a theme's

    def path_of(self, file: str) -> str | None:
        """Return a file's path from the top of the component, or None if this mount does not take it."""
        if self.source is None or not is_within(file, self.source):
            return None
        inner = file.removeprefix(self.source).lstrip("/")
        if inner and (_matches(inner, self.excluded) or (self.included and not _matches(inner, self.included))):
            return None
        return child(self.target, inner).rstrip("/")


class Modules(NamedTuple):
    mounts: tuple[Mount, ...]  # the first one that has a path wins
    absent: tuple[str, ...]  # the themes and modules that the repository lacks


def read_modules(tree: FileTree, home: str, options: Options) -> Modules:
    """Return the mounts of a site and of its themes."""
    mounts = list(_declared(tree, home, options.table("module")))
    declared = {mount.component for mount in mounts}
    mounts += [mount for mount in _conventional(tree, home, options) if mount.component not in declared]
    absent = []
    themes = [Options({"path": name}) for name in options.texts("theme")]
    for module in [*options.tables("module.imports"), *themes]:
        name = module.text("path")
        if not name or module.flag("disable"):
            continue
        folder = _module_folder(tree, home, options, name)
        imported = list(_declared(tree, folder, module))
        if folder is None and (not imported or any(mount.component == "layouts" for mount in imported)):
            absent.append(name)
        if folder is not None and not imported:
            imported = list(_conventional(tree, folder, Options({})))
        mounts += [mount._replace(is_own=False) for mount in imported]
    return Modules(mounts=tuple(mounts), absent=tuple(absent))


def files_of(tree: FileTree, mount: Mount) -> Iterator[tuple[str, str]]:
    """Yield each file that a mount takes, with its path in the component. A submodule's files are among them."""
    if mount.source is None:
        return
    if tree.is_file(mount.source):
        yield mount.source, mount.target
    pending = [mount.source]
    while pending:
        folder = pending.pop()
        for name in sorted(tree.names_in(folder)):
            file = child(folder, name)
            if name.startswith((".", "#")) or name == "node_modules":
                continue
            if tree.listing(tree.find(folder).path)[name] is EntryKind.FOLDER:
                pending.append(file)
                continue
            path = mount.path_of(file)
            if path is not None:
                yield file, path


def _declared(tree: FileTree, folder: str | None, module: Options) -> Iterator[Mount]:
    for mount in module.tables("mounts"):
        component, _, target = mount.text("target").strip("/").partition("/")
        globs = mount.texts("files")
        negated = [glob.removeprefix("! ") for glob in globs if glob.startswith("! ")]
        yield Mount(
            source=None if folder is None else tree.join(folder, mount.text("source").lstrip("/")),
            component=component,
            target=target,
            languages=(*mount.texts("lang"), *mount.texts("sites.matrix.languages")),
            included=(*mount.texts("includeFiles"), *(glob for glob in globs if not glob.startswith("! "))),
            excluded=(*mount.texts("excludeFiles"), *negated),
        )


def _conventional(tree: FileTree, home: str, options: Options) -> Iterator[Mount]:
    languages = options.table("languages").named_tables()
    for component, key in _COMPONENTS.items():
        for code, language in languages.items():
            for folder in language.texts(key):
                yield Mount(source=tree.join(home, folder), component=component, languages=(code,))
        default_language = languages.get(options.text("defaultContentLanguage", "en").lower())
        if component == "content" and default_language and default_language.texts(key):
            continue
        for folder in options.texts(key) or [component]:
            yield Mount(source=tree.join(home, folder), component=component)


def _module_folder(tree: FileTree, home: str, options: Options, name: str) -> str | None:
    """Return the folder of a theme or module, or None if the repository lacks it."""
    replacements = "\n".join([tree.text_or_nothing(child(home, "go.mod")), *options.texts("module.replacements")])
    paths = [match["folder"] for match in _LOCAL_REPLACEMENT.finditer(replacements) if match["module"] == name]
    paths += [f"{options.text('themesDir', 'themes')}/{name}", f"_vendor/{name}"]
    for path in paths:
        folder = tree.join(home, path)
        if folder is not None and tree.names_in(folder):
            return tree.find(folder).path
    # A theme's own site lies in the theme's repository, whatever a clone of that is called.
    for folder in (parent(home), child(parent(home), basename(name))):
        is_theme = tree.is_file(child(folder, "theme.toml")) and tree.is_folder(child(folder, "layouts"))
        if is_theme and folder != home:
            return folder
    return None


def _matches(path: str, globs: tuple[str, ...]) -> bool:
    for glob in globs:
        pattern = glob.strip("/")
        if fnmatchcase(path, pattern) or is_within(path, pattern) or fnmatchcase(f"/{path}", pattern):
            return True
    return False
