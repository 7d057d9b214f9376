"""Which of the files that were asked about can be reached, and through which modules."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sayso.base.paths import is_within
from sayso.symbols.languages.typescript.packages.entries import EntryPoint
from sayso.symbols.languages.typescript.packages.files import is_aside
from sayso.symbols.languages.typescript.packages.manifests import Package
from sayso.symbols.languages.typescript.packages.workspace import Workspace
from sayso.symbols.model import named_folder


class Reach(NamedTuple):
    """The ways into some code."""

    entries: list[EntryPoint]
    loose: dict[str, str]  # the files that count by themselves, each with its path below the one that was asked for
    deep: list[str]  # the files of a package that nothing bars its users from importing by their paths


def find_reach(workspace: Workspace, scope: Mapping[str, str], can_be_read: Callable[[str], bool]) -> Reach:
    """Return the ways into the files of a scope, which has each file's path below the one that was asked for."""
    groups: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    for path, relative_path in scope.items():
        asked = named_folder(path, relative_path)
        owner = workspace.owner(path)
        groups[asked, owner.folder if owner else None][path] = relative_path

    reach = Reach(entries=[], loose={}, deep=[])
    for (asked, _), files in groups.items():
        package = workspace.owner(next(iter(files)))
        is_covered = package is not None and _add_package(reach, workspace, package, asked, can_be_read)
        if not is_covered:
            reach.loose.update({path: below for path, below in files.items() if not is_aside(below)})
        elif package and not package.has_exports:
            reach.deep.extend(files)
    return reach


def _add_package(
    reach: Reach, workspace: Workspace, package: Package, asked: str, can_be_read: Callable[[str], bool]
) -> bool:
    """Add the entries of a package that lie in the path that was asked for. Tell whether they speak for its files."""
    is_named = is_within(asked, package.folder) and bool(asked)
    is_published = workspace.is_published(package)
    if not is_published and not is_named and workspace.offers_a_library:
        return True
    if not is_published and not package.has_exports:
        return False

    offer = workspace.offer(package)
    entries = [entry for entry in offer.entries if any(is_within(path, asked) for path in entry.variants[""])]
    reach.entries.extend(entry for entry in entries if entry not in reach.entries)
    if not entries:
        return offer.is_complete and not is_named and workspace.offers_a_library
    main_files = [entry.variants[""] for entry in entries if entry.name == package.name]
    return offer.is_complete and all(any(map(can_be_read, files)) for files in main_files)
