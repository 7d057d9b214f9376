"""Judging the paths of files and folders, from the root, the document or a folder between them."""

import re
from functools import cached_property
from typing import NamedTuple

from sayso.base.paths import basename, child, parent, relative
from sayso.documents.stale import past, sentences
from sayso.documents.stale.inquiry import Inquiry, joined
from sayso.documents.stale.present import index_by_name
from sayso.documents.stale.records import Cited, Fate
from sayso.documents.stale.spelling import is_file_name

# Any project may have these, so in a guide they are the reader's own.
_CONVENTIONAL = re.compile(
    r"""
    (?: (?:src|lib|app|test|tests|docs?|bin|dist|build|public|static|assets|config|scripts|examples?|packages|vendor
          |pages|components|utils|templates|api|data|out|\.github|workflows|\.[\w-]+) (?:/|$) )*
    (?: \.[\w.-]+ | [A-Z][a-z]+file | (?:README|CHANGELOG|AGENTS|CLAUDE|GEMINI|SKILL)\.\w+
      | [\w.-]+[.-](?:config|lock)\.\w+ | [\w.-]+\.lock
      | (?: index|main|app|lib|mod|cli|server|client|worker|test|example|script|utils?|types|config|conf|settings|setup
          |__init__|__main__|package|pyproject|requirements[\w-]*|tsconfig|Cargo|pom|build|go|tox|ci|docker-compose
          |compose|mkdocs|manifest|schema|styles?|foo|bar|my[_-]\w+ ) \.\w+
    )?
    """,
    re.VERBOSE,
)
_SAMPLE_FOLDER = re.compile(
    r"(?:^|/)(?:_*fixtures?_*|testdata|examples?|samples?|templates?(?:-[^/]+)?|playgrounds?|vendor|node_modules"
    r"|scaffold(?:s|ing)?|skeletons?|boilerplates?)/"
)
_IMPORT_PATH = re.compile(r"(?P<repository>\w+\.(?:com|org|io)/[\w.-]+/[\w.-]+)(?:/v\d+)?/(?P<path>[\w/-]+)")
_SOURCE_ROOTS = ("", "src", "lib", "python")
_MODULE_ENDINGS = (".py", "", ".pyi")
_OMITTED_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".py", ".rs", ".go", ".md")


class _Suspect(NamedTuple):
    """A cited path that the repository has had, and lacks now."""

    cited: Cited
    path: str
    start: str  # the folder from which it is written
    is_vague: bool  # whether the same words could well mean another file


def judge_paths(inquiry: Inquiry, citations: list[Cited]) -> None:
    """Report the cited paths that are gone."""
    finder = _PathFinder(inquiry)
    suspects = [suspect for suspect in map(finder.suspect, citations) if suspect]
    excused = inquiry.made_or_left_out(sorted({suspect.path for suspect in suspects}))
    suspects = [suspect for suspect in suspects if suspect.path not in excused and finder.is_meant(suspect)]
    # A name that the code still has is one that the product reads or writes, wherever it runs.
    in_use = inquiry.present.used((_plain(suspect.cited) for suspect in suspects if suspect.is_vague), "file-names")
    for suspect in suspects:
        if suspect.is_vague and _plain(suspect.cited) in in_use:
            continue
        inquiry.report(suspect.cited, _as_written(inquiry.departures.fate(suspect.path), suspect))


def _plain(cited: Cited) -> str:
    """Return a cited path with forward slashes, and nothing before or after it."""
    return cited.citation.name.replace("\\", "/").removeprefix("./").strip("/")


class _PathFinder:
    """Works out which path a citation means."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._present = inquiry.present
        self._departures = inquiry.departures

    def suspect(self, cited: Cited) -> _Suspect | None:
        """Return the path that a citation once led to, unless it leads to something now."""
        if cited.citation.qualifier == "module":
            return self._suspect_module(cited)
        written = _plain(cited)
        starts = self._inquiry.starts(cited)
        hosted = _IMPORT_PATH.fullmatch(written)
        if hosted:
            return self._suspect_import(cited, hosted["repository"], hosted["path"])
        if cited.citation.name.startswith("../"):
            starts = starts[:1]
        places = {path: start for start in starts if (path := joined(start, written)) is not None}
        if not places or not written.strip(".") or any(map(self._is_there, places)):
            return None
        is_vague = "/" not in written or bool(_CONVENTIONAL.fullmatch(written))
        if is_vague and self._present.has_ending(written) and not self._is_about_its_folder(cited):
            return None
        for path, start in places.items():
            if self._departures.files_of(path):
                return _Suspect(cited=cited, path=path, start=start, is_vague=is_vague)
        if cited.citation.folder or self._present.has_ending(written):
            return None
        suspect = self._suspect_by_ending(cited, written)
        if not suspect and is_file_name(basename(written)):
            self._inquiry.pass_over(cited)
        return suspect

    def is_meant(self, suspect: _Suspect) -> bool:
        """Return whether the author meant the path that this repository had, and meant that it exists."""
        cited = suspect.cited
        written = _plain(cited)
        is_conventional = _CONVENTIONAL.fullmatch(written)
        if is_conventional and not self._speaks_of_this_repository(suspect):
            return False
        if self._departures.comes_and_goes(suspect.path) or sentences.is_the_readers_own(self._inquiry.sentence(cited)):
            return False
        if is_conventional and self._inquiry.may_be_absent(cited):
            return False
        if not (suspect.is_vague or self._inquiry.may_be_absent(cited) or self._present.has_ending(written)):
            return True
        return self._existed_when_cited(cited, suspect.path)

    def _existed_when_cited(self, cited: Cited, path: str) -> bool:
        return self._departures.existed_at(path, self._inquiry.first_cited(cited))

    def _speaks_of_this_repository(self, suspect: _Suspect) -> bool:
        """Return whether a path that any project may have is ours here, and not the reader's own."""
        document, citation = suspect.cited
        is_beside = bool(suspect.start) and suspect.start == parent(document)
        if is_beside or past.is_for_contributors(document):
            return True
        if self._inquiry.is_on_a_site(suspect.cited) or citation.name.removeprefix("./").startswith("."):
            return False
        return "/" in _plain(suspect.cited) or not citation.is_in_prose

    def _is_about_its_folder(self, cited: Cited) -> bool:
        """Return whether a citation spells out a path from a folder that its document describes."""
        return "/" in _plain(cited) and past.is_for_contributors(cited.document)

    def _is_there(self, path: str) -> bool:
        if self._present.has(path):
            return True
        # An import leaves out the suffix.
        is_import = "." not in basename(path)
        return is_import and any(self._present.has(path + suffix) for suffix in _OMITTED_SUFFIXES)

    def _suspect_by_ending(self, cited: Cited, written: str) -> _Suspect | None:
        """Find a path of which the citation gives only the end, as `billing/tax.py` does of `src/billing/tax.py`."""
        if cited.citation.name.startswith(("/", "../")) or _CONVENTIONAL.fullmatch(written):
            return None
        if "/" not in cited.citation.name and not is_file_name(written):
            return None
        former = self._former_by_name.get(basename(written), ())
        paths = [path for path in former if path.endswith(f"/{written}") and not _is_sample(path, cited.document)]
        paths = [path for path in paths if self._existed_when_cited(cited, path)]
        if not paths:
            return None
        path = max(paths, key=self._departures.moment_of)
        start = path.removesuffix(f"/{written}")
        return _Suspect(cited=cited, path=path, start=start, is_vague="/" not in written)

    def _suspect_import(self, cited: Cited, repository: str, path: str) -> _Suspect | None:
        """Find the folder of a Go package of this repository, which is named by its host."""
        remotes = [url.lower().replace(":", "/") for url in self._inquiry.history.checkout.remote_urls.values()]
        is_ours = any(url.removesuffix(".git").endswith(repository.lower()) for url in remotes)
        if is_ours and not self._present.has(path) and self._departures.files_of(path):
            return _Suspect(cited=cited, path=path, start="", is_vague=False)
        return None

    def _suspect_module(self, cited: Cited) -> _Suspect | None:
        """Find the file of a dotted name such as `shop.billing.tax`, which may go on to a name in the module."""
        names = cited.citation.name.split(".")
        roots = [child(start, root).rstrip("/") for start in self._inquiry.starts(cited) for root in _SOURCE_ROOTS]
        for root in roots:
            folder = child(root, names[0])
            if not self._present.has(f"{folder}/__init__.py"):
                continue
            for name in names[1:]:
                paths = [f"{folder}/{name}{ending}" for ending in _MODULE_ENDINGS]
                if not any(map(self._present.has, paths)):
                    return self._suspect_submodule(cited, paths, root)
                folder = f"{folder}/{name}"
        return None

    def _suspect_submodule(self, cited: Cited, paths: list[str], root: str) -> _Suspect | None:
        package = parent(paths[0])
        name = basename(paths[1])
        if re.search(rf"\b{name}\b".encode(), self._present.read(f"{package}/__init__.py")):
            return None
        for path in paths:
            if self._departures.files_of(path):
                return _Suspect(cited=cited, path=path, start=root, is_vague=False)
        return None

    @cached_property
    def _former_by_name(self) -> dict[str, list[str]]:
        return index_by_name(self._inquiry.history.paths)


def _is_sample(path: str, document: str) -> bool:
    """Return whether a path is in test data or an example that the document has nothing to do with."""
    sample = _SAMPLE_FOLDER.search(path)
    return sample is not None and not document.startswith(path[: sample.end()])


def _as_written(fate: Fate, suspect: _Suspect) -> Fate:
    """Spell the new path in the manner of the old one."""
    written = suspect.cited.citation.name
    if not fate.successor:
        return fate
    if suspect.cited.citation.qualifier == "module":
        return _as_module(fate, suspect)
    if _IMPORT_PATH.fullmatch(written):
        return fate._replace(is_certain=False)
    successor = relative(fate.successor, suspect.start)
    is_certain = fate.is_certain and bool(re.fullmatch(r"[\w./@+-]+", successor))
    if successor.startswith("../") and not written.startswith("../"):
        successor = fate.successor
        is_certain = is_certain and not suspect.cited.citation.folder and not written.startswith("./")
    elif written.startswith("../"):
        is_certain = is_certain and successor.startswith("../")  # or it was written from some other folder
    elif written.startswith(("./", ".\\")):
        successor = f"./{successor}"
    elif written.startswith("/"):
        successor = f"/{successor}"
    if written.endswith(("/", "\\")):
        successor += "/"
    if "\\" in written:
        successor = successor.replace("/", "\\")
    return fate._replace(successor=successor, is_certain=is_certain)


def _as_module(fate: Fate, suspect: _Suspect) -> Fate:
    """Spell the new path as a dotted name, followed by whatever the old one went on to."""
    old_names, new_names = (
        relative(path, suspect.start).removesuffix(".py").removesuffix("/__init__").split("/")
        for path in (suspect.path, fate.successor)
    )
    if new_names[0] != old_names[0] or not all(name.isidentifier() for name in new_names):
        return fate._replace(is_certain=False)
    rest = suspect.cited.citation.name.split(".")[len(old_names) :]
    return fate._replace(successor=".".join([*new_names, *rest]))
