"""Links to what git ignores. They get one verdict, whether or not a build has made the file on this machine."""

import posixpath
from collections.abc import Iterable, Sequence

from sayso.base.paths import child, is_markdown, parent, stem
from sayso.filetree import EntryKind, FileTree
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict

_ABSENT_KINDS = (EntryKind.MISSING, EntryKind.IGNORED)
PROBLEMS_OF_ABSENCE = (LinkProblem.MISSING, LinkProblem.IGNORED, LinkProblem.BAD_INCLUDE)


def build_output_among(tree: FileTree, verdicts: Sequence[LinkVerdict]) -> set[str]:
    """Return the targets that git ignores or would ignore."""
    distinct = set(verdicts)
    targets = {verdict.target for verdict in distinct if verdict.target and _seeks_a_path(verdict)}
    ignored = set(_absent_among(tree, _ignored_among(tree, targets)))
    routed = targets & {verdict.target for verdict in distinct if verdict.style is LinkStyle.ROUTE}
    indexes = _ignored_as_index(tree, _absent_among(tree, filter(is_markdown, routed)))

    # Where the team commits such files in spite of the pattern, it says nothing of a build.
    peers = {target: _committed_peer(tree, target) for target in ignored}
    forced = _ignored_among(tree, [peer for peer in peers.values() if peer])
    return indexes | {target for target in ignored if peers[target] not in forced}


def _seeks_a_path(verdict: LinkVerdict) -> bool:
    """A name that was not found might have stood for any path."""
    return verdict.style is not LinkStyle.NAME or verdict.problem is LinkProblem.IGNORED


def _ignored_as_index(tree: FileTree, sources: list[str]) -> set[str]:
    """Return each likely source, such as `api.md`, whose route may as well come from an ignored `api/index.md`.

    A bare `cache/` in `.gitignore` matches anywhere, and says nothing of a page that is called so.
    """
    indexes = {source: child(parent(source), f"{stem(source)}/index.md") for source in sources}
    elsewhere = {source: f"_/{stem(source)}/index.md" for source in sources}
    ignored = _ignored_among(tree, [*indexes.values(), *elsewhere.values()])
    return {source for source in sources if indexes[source] in ignored and elsewhere[source] not in ignored}


def _absent_among(tree: FileTree, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if tree.find(path).kind in _ABSENT_KINDS]


def _ignored_among(tree: FileTree, paths: Iterable[str]) -> set[str]:
    return {path for path in paths if tree.is_meant_to_be_absent(path)}


def _committed_peer(tree: FileTree, path: str) -> str | None:
    """Return a file of the project that lies beside `path` and has the same ending."""
    folder = parent(path)
    ending = _ending(path)
    if not ending:
        return None
    return min((child(folder, name) for name in tree.names_in(folder) if name.endswith(ending)), default=None)


def _ending(path: str) -> str:
    _, ending = posixpath.splitext(path)
    return ending
