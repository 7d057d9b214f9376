"""What `docs.json`, or the older `mint.json`, says about a site's navigation, redirects and generated pages."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sayso.base.files import Unreadable
from sayso.base.globs import gitignore
from sayso.base.paths import basename, child, is_markdown, is_within, parent
from sayso.filetree import FileTree
from sayso.renderers.javascript import Script, Value
from sayso.renderers.javascript_tokens import Located
from sayso.renderers.targets import is_external
from sayso.renderers.verdicts import NavigationEntry

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PAGE_ENDINGS = (".mdx", ".md")
SNIPPET_FOLDERS = ("snippets", "_snippets")

_NEVER_BUILT = (".*", "!.well-known", "node_modules", "README.md", "LICENSE.md", "CHANGELOG.md", "CONTRIBUTING.md")
_READ_ON_GITHUB = re.compile(r"(?:CODE_OF_CONDUCT|SECURITY|AGENTS|CLAUDE|GEMINI|SKILL|README[._-][\w-]+)\.md")
_OTHER_KEYS_OF_A_SITE = frozenset({"theme", "colors", "favicon", "logo"})
_OPERATION = re.compile(r"(?:^| )(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|QUERY|webhook|WEBHOOK) ")
_KINDS_OF_DESCRIPTION = ("openapi", "asyncapi", "graphql", "sdk")
_DEFAULT_DIRECTORY = "api-reference"
_MAX_FILES = 500
_PAGES_OF_A_LEFTOVER = 10  # it lists at least so many, and fewer than one in so many exist


class ApiDescription(NamedTuple):
    """A file or URL from which pages are made, below a `directory` of the site."""

    kind: str
    source: str
    directory: str


@dataclass(frozen=True, kw_only=True)
class MintlifyConfig:
    """One site."""

    folder: str
    file: str = ""
    ignored: tuple[str, ...] = ()  # the lines of `.mintignore`
    navigation: tuple[NavigationEntry, ...] = ()
    redirects: tuple[tuple[str, str], ...] = ()
    apis: tuple[ApiDescription, ...] = ()
    has_plain_markdown: bool = True  # whether files that end in `.md` are meant as pages

    def path_of(self, file: str) -> str:
        return file.removeprefix(self.folder).lstrip("/")

    def ignores(self, file: str) -> bool:
        return self._ignore_rules.match_file(self.path_of(file))

    def shows(self, file: str) -> bool:
        """Return whether people read a file on the site, and not on GitHub."""
        if not is_markdown(file):
            return True
        if not file.endswith(PAGE_ENDINGS) or self.ignores(file):
            return False
        if file.endswith(".mdx") or is_within(self.path_of(file), "snippets"):
            return True
        return self.has_plain_markdown and not _READ_ON_GITHUB.fullmatch(basename(file))

    @cached_property
    def _ignore_rules(self) -> "GitIgnoreSpec":
        return gitignore([*_NEVER_BUILT, *self.ignored])


def read_config(tree: FileTree, file: str) -> MintlifyConfig | None:
    """Return the site that a file configures, or None if it is another tool's. Raises `Unreadable`."""
    folder = parent(file)
    if not _configures_a_site(tree, file):
        return None
    reader = _Reader(tree)
    reader.read(file)
    if _is_left_over(tree, folder, reader.navigation):
        return None
    ignore_file = child(folder, ".mintignore")
    ignored = tree.read(ignore_file).text.splitlines() if tree.is_file(ignore_file) else []
    listed = (child(folder, f"{entry.link.target.lstrip('/')}.md") for entry in reader.navigation)
    return MintlifyConfig(
        folder=folder,
        file=file,
        ignored=tuple(line.strip() for line in ignored),
        navigation=tuple(reader.navigation),
        redirects=tuple(reader.redirects),
        apis=tuple(dict.fromkeys(reader.apis)),
        has_plain_markdown=bool(folder) or any(map(tree.is_file, listed)),
    )


def _is_left_over(tree: FileTree, folder: str, navigation: list[NavigationEntry]) -> bool:
    """Return whether next to none of many listed pages exist, as when a site has moved to another generator."""
    names = [entry.link.target for entry in navigation if not entry.link.target.startswith("/")]
    found = [name for name in names if any(tree.is_file(child(folder, name + ending)) for ending in PAGE_ENDINGS)]
    return len(names) >= _PAGES_OF_A_LEFTOVER and len(found) < len(names) / _PAGES_OF_A_LEFTOVER


def _configures_a_site(tree: FileTree, file: str) -> bool:
    text = tree.text_or_nothing(file)
    names_mintlify = "mintlify.com/" in text and '"$schema"' in text
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        has_pages = any(path.endswith(".mdx") for path in tree.files_below(parent(file)))
        if names_mintlify or ('"navigation"' in text and (has_pages or '"pages"' in text)):
            raise Unreadable(f"is not valid JSON: {error.msg}", "Correct the JSON.", error.lineno) from error
        return False
    except (ValueError, RecursionError):
        return False
    if not isinstance(value, dict) or "navigation" not in value:
        return False
    return names_mintlify or "name" in value or not _OTHER_KEYS_OF_A_SITE.isdisjoint(value)


class _Reader:
    """Collects what a configuration names, in it and in the files that its `$ref`s lead to."""

    def __init__(self, tree: FileTree) -> None:
        self.navigation: list[NavigationEntry] = []
        self.redirects: list[tuple[str, str]] = []
        self.apis: list[ApiDescription] = []
        self._tree = tree
        self._files: set[str] = set()

    def read(self, file: str) -> None:
        """Visit each value with its file, the key that it stands under, and the directory of generated pages."""
        pending = [(file, self._load(file), "", _DEFAULT_DIRECTORY)]
        while pending:
            file, value, key, directory = pending.pop()
            if isinstance(value, Located):
                self._add_text(file, value, key, directory)
            elif isinstance(value, list):
                pending += [(file, item, key, directory) for item in reversed(value)]
            elif isinstance(value, dict):
                directory = _directory_in(value) or directory
                self._add_object(value, key, directory)
                for name, item in reversed(value.items()):
                    is_variant = name in ("light", "dark")
                    pending.append((file, item, key if is_variant else name, directory))
                referred = self._referred(file, value.get("$ref"))
                if referred:
                    pending.append((referred, self._load(referred), key, directory))

    def _referred(self, file: str, reference: Value) -> str | None:
        """Return the file that a `$ref` names, unless that was read before."""
        if not isinstance(reference, str) or is_external(reference):
            return None
        target = self._tree.join(parent(file), reference)
        if target is None or not self._tree.is_file(target):
            raise Unreadable(f"has a `$ref` to `{reference}`, which is no file of this repository", "Correct the path.")
        if target in self._files or len(self._files) > _MAX_FILES:
            return None
        return target

    def _load(self, file: str) -> Value:
        self._files.add(file)
        return Script(self._tree.read(file).text).json

    def _add_text(self, file: str, text: Located, key: str, directory: str) -> None:
        if key in _KINDS_OF_DESCRIPTION:
            self.apis.append(ApiDescription(kind=key, source=str(text), directory=directory))
        if not text or is_external(text):
            return
        if key == "pages" and _OPERATION.search(text):
            source = text[: text.find(" ")]
            if "." in source:
                self.apis.append(ApiDescription(kind="openapi", source=source, directory=directory))
            return
        is_address = key in ("href", "destination") and text.startswith("/") and not re.search("[:*]", text)
        if is_address or key in ("pages", "root", "logo", "favicon"):
            self.navigation.append(NavigationEntry(file=file, link=text.as_link()))

    def _add_object(self, entries: dict[str, Value], key: str, directory: str) -> None:
        source = entries.get("source")
        destination = entries.get("destination")
        if key == "redirects" and isinstance(source, str) and isinstance(destination, str):
            self.redirects.append((f"/{source.strip('/')}", str(destination)))
        elif key in _KINDS_OF_DESCRIPTION and isinstance(source, str):
            self.apis.append(ApiDescription(kind=key, source=str(source), directory=directory))


def _directory_in(entries: dict[str, Value]) -> str:
    """Return where the pages go that are generated in this part of the navigation, if it says so."""
    for kind in _KINDS_OF_DESCRIPTION:
        description = entries.get(kind)
        # In `mint.json`, the `url` of a tab is the directory.
        directory = description.get("directory") if isinstance(description, dict) else entries.get("url")
        if description and isinstance(directory, str):
            return directory.strip("/")
    return ""
