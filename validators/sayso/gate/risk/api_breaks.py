"""The public names that a change breaks. Only the code that can offer a changed file's names is parsed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from os.path import commonpath

from sayso.base.paths import is_within, parent, stem
from sayso.evidence.baselines import surfaces
from sayso.evidence.baselines.changes import Kind
from sayso.gate.proposal import Proposal
from sayso.git.objects import Version
from sayso.symbols import surface as symbols
from sayso.symbols.compatibility import OTHER_VALUE
from sayso.symbols.sources import Parses, Sources

_FRONTS = ("__init__", "index")


def breaks(proposal: Proposal, edited: Mapping[str, str], unchecked: Counter[str]) -> dict[str, list[str]]:
    """By the file's new path. `edited` has each changed file's old path and its new one."""
    parses, changed = Parses(proposal.policy.root), {*edited, *edited.values()}

    def surface(files: list[Version], wanted: Collection[tuple[str, str]] = ()) -> symbols.Surface:
        blobs = {file.path: file.blob for file in files if file.is_file}
        sources = Sources.in_git(proposal.repository, blobs, parses, proposal.snapshot.env)
        return symbols.surface(sources, {path: path for path in _around(changed, sources.files)}, wanted)

    old = surface(proposal.files_before)
    new = surface(proposal.snapshot.files, surfaces.by_name(old.entries))
    homes = {name: entry.symbol.path for entry in old.entries for name in entry.names}
    found, never_parsed = defaultdict(list), {file.path for file in old.unparsed}
    for change in surfaces.compare(old.entries, new):
        # A new value is behaviour, like a new body: every caller still compiles.
        if change.kind is Kind.BROKEN and change.why != OTHER_VALUE:
            places = (homes.get(change.subject, ""), change.path or "")
            home = next((path for path in places if path in changed), None) or _nearest(edited, places[0])
            found[edited.get(home, home)].append(change.subject)
    for file in (file for file in new.unparsed if file.path in changed):
        unchecked["no-parser" if file.lacks_parser else "unparsed-code"] += 1
        if file.lacks_parser or not never_parsed & {file.path, *(old for old in edited if edited[old] == file.path)}:
            found[file.path].append(f"what cannot be told ({file.reason})")
    return found


def _nearest(edited: Collection[str], path: str) -> str:
    """A name can be lost by an edit to the file that offers it, rather than to its own."""
    return max(sorted(edited), key=lambda one: len(commonpath([one, path])))


def _around(changed: set[str], files: Collection[str]) -> list[str]:
    """Those files, the packages above them, the neighbours of a private one, and the Rust modules that one declares."""
    private = {parent(path) for path in changed if stem(path).startswith("_") and stem(path) not in _FRONTS}
    fronts = (path for path in files if stem(path) in _FRONTS and any(is_within(one, parent(path)) for one in changed))
    crates = {parent(one) if stem(one) in ("lib", "mod") else one[:-3] for one in changed if one.endswith(".rs")}
    modules = (path for path in files if path.endswith(".rs") and any(is_within(path, one) for one in crates))
    return sorted({*fronts, *modules, *(path for path in files if path in changed or parent(path) in private)})
