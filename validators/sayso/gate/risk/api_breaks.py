"""Find the public names that a change breaks.

At first only the code that can offer a changed file's names is parsed. A break is then confirmed with the code around.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from os.path import commonpath
from typing import NamedTuple

from sayso.base.paths import folders_above, parent, stem
from sayso.evidence.baselines import surfaces
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.gate.proposal import Proposal
from sayso.git.objects import FileVersion
from sayso.symbols.compatibility.faults import VALUE_CHANGED
from sayso.symbols.sources import ParseCache, SourceFiles
from sayso.symbols.surface import Surface, read_surface
from sayso.symbols.table import language_of

_PACKAGE_STEMS = ("__init__", "index")
_RUST_ROOT_STEMS = ("lib", "mod")
_MAX_FILES_TO_CONFIRM = 1000

_FileChooser = Callable[[set[str], Collection[str]], list[str]]  # from the changed files and all files


class ApiBreaks(NamedTuple):
    """What a change does to the public surface."""

    broken_names: dict[str, list[str]]  # by the new path of the file to blame
    unchecked: Counter[str]  # the changed files that could not be parsed, by reason


def find_api_breaks(proposal: Proposal, new_paths: Mapping[str, str]) -> ApiBreaks:
    """Compare the surface before and after the change. `new_paths` maps each changed file's old path to its new one."""
    parses = ParseCache()
    breaks = _compare(proposal, new_paths, parses, _files_to_parse)
    if not breaks.broken_names or breaks.unchecked:
        return breaks

    def with_surroundings(changed: set[str], files: Collection[str]) -> list[str]:
        around = set(_files_around(changed, files)) - proposal.touched_paths
        if len(around) > _MAX_FILES_TO_CONFIRM:
            around = set()
        return sorted(around.union(_files_to_parse(changed, files)))

    return _compare(proposal, new_paths, parses, with_surroundings)


def _compare(proposal: Proposal, new_paths: Mapping[str, str], parses: ParseCache, choose: _FileChooser) -> ApiBreaks:
    changed = {*new_paths, *new_paths.values()}

    def surface_of(files: list[FileVersion], wanted: Collection[surfaces.QualifiedName] = ()) -> Surface:
        blobs = {file.path: file.blob for file in files if file.is_file}
        sources = SourceFiles.in_git(proposal.repository, blobs, parses, proposal.env)
        scope = {path: path for path in choose(changed, sources.files)}
        return read_surface(sources, scope, wanted)

    old = surface_of(proposal.files_before)
    new = surface_of(proposal.files_after, wanted=surfaces.symbols_by_name(old.entries))

    declared_in: dict[str, str] = {}
    for entry in old.entries:
        for name in entry.names:
            declared_in[name] = entry.symbol.path

    broken_names = defaultdict(list)
    for change in surfaces.compare(old.entries, new):
        # A new value is behaviour, like a new body: every caller still compiles.
        if change.kind is ChangeKind.BROKEN and change.why != VALUE_CHANGED:
            path = _file_to_blame(change, declared_in.get(change.subject, ""), changed, new_paths)
            broken_names[new_paths.get(path, path)].append(change.subject)

    unparsed_before = {file.path for file in old.unparsed}
    unparsed_before |= {new_paths[path] for path in unparsed_before if path in new_paths}
    unchecked: Counter[str] = Counter()
    for file in new.unparsed:
        if file.path not in changed:
            continue
        reason = "no-parser" if file.lacks_parser else "unparsed-code"
        unchecked[reason] += 1
        if file.lacks_parser or file.path not in unparsed_before:
            broken_names[file.path].append(f"what cannot be told ({file.reason})")
    return ApiBreaks(broken_names, unchecked)


def _file_to_blame(change: BaselineChange, declared_in: str, changed: set[str], old_paths: Collection[str]) -> str:
    if declared_in in changed:
        return declared_in
    if change.path and change.path in changed:
        return change.path
    # A name can be lost by an edit to the file that offers it, rather than to its own. Take the nearest.
    return max(sorted(old_paths), key=lambda path: len(commonpath([path, declared_in])))


def _files_to_parse(changed: set[str], files: Collection[str]) -> list[str]:
    """Return the changed files, and the others through which their names can reach callers."""
    private_folders = {parent(path) for path in changed if _is_private_module(path)}
    rust_folders = {_rust_submodule_folder(path) for path in changed if path.endswith(".rs")}
    changed_folders = {folder for path in changed for folder in folders_above(path)}

    def is_needed(path: str) -> bool:
        if path in changed or parent(path) in private_folders:  # a neighbour may offer a private module's names
            return True
        if stem(path) in _PACKAGE_STEMS and parent(path) in changed_folders:
            return True
        return path.endswith(".rs") and not rust_folders.isdisjoint(folders_above(path))

    return sorted({path for path in files if is_needed(path)})


def _files_around(changed: set[str], files: Collection[str]) -> list[str]:
    """Return the files of the same languages in the folders of the changed files, and below them."""
    places = {(parent(path), language_of(path)) for path in changed}
    return [path for path in files if any((folder, language_of(path)) in places for folder in folders_above(path))]


def _is_private_module(path: str) -> bool:
    return stem(path).startswith("_") and stem(path) not in _PACKAGE_STEMS


def _rust_submodule_folder(path: str) -> str:
    """Return the folder of the modules that a Rust file declares."""
    if stem(path) in _RUST_ROOT_STEMS:
        return parent(path)
    return path.removesuffix(".rs")
