"""What a broken reference was meant to reach. A hint is offered only if the link would then be sound."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from sayso.base.paths import basename, child, parent
from sayso.base.wording import closest
from sayso.documents.links.references import ProjectLinks
from sayso.documents.links.renames import Renames
from sayso.filetree import EntryKind
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Link
from sayso.renderers.targets import slug_skeleton
from sayso.renderers.verdicts import LinkProblem, LinkStyle, Reference

if TYPE_CHECKING:
    from sayso.renderers.site import LinkSite

RECENT_COMMITS = 200

_MAX_NAMES_TO_COMPARE = 200
_MIN_NAME_SIMILARITY = 0.8
# By scheme, a target that lacks it.
_TARGETS_WITHOUT_SCHEME = {
    "mailto:": re.compile(r"[\w.+-]+@[a-z][\w-]+\.[a-z.]+$"),
    "https://": re.compile(r"www\.|[a-z0-9.-]+\.(?:com|org|net|io|dev)(?:/|$)"),
}
_LINE_ANCHOR = re.compile(r"L\d+(-L\d+)?")
_SOURCES_OF_A_ROUTE = (".md", ".mdx", "/index.md", "/index.mdx", "/_index.md")
_RELATED_ENDINGS = (
    (".md", ".mdx", ".html", ""),
    (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp"),
    (".yml", ".yaml"),
)


class HintCause(StrEnum):
    """Why a link is thought to have missed its target."""

    CASE = auto()
    UNICODE_FORM = auto()
    RENAMED = auto()
    DIALECT = auto()
    GUESS = auto()


class Hint(NamedTuple):
    """A repair for a broken link."""

    written: str  # the link's new target text
    target: str
    cause: HintCause

    @property
    def certain(self) -> bool:
        return self.cause is not HintCause.GUESS


class _Candidate(NamedTuple):
    """A path or an anchor that may have been meant."""

    name: str
    cause: HintCause


class Hints:
    """Finds the hints for the broken references of one project."""

    def __init__(self, links: ProjectLinks, commits: int | None) -> None:
        self._sites = links.sites
        self._tree = links.project.tree
        self.renames = Renames(self._tree, commits)
        self.consulted: dict[str, set[str]] = defaultdict(set)  # by page, the files whose anchors decided a hint
        self._candidates_by_path: dict[str, list[_Candidate]] = {}
        self._folded_listings: dict[str, dict[str, list[str]]] = {}
        self._respellings_by_folder: dict[str, list[str]] = {}
        self._anchor_spellings: dict[tuple[LinkSite, str, bool], _AnchorSpellings] = {}

    def of(self, reference: Reference) -> Hint | None:
        """Return the best repair for a broken reference, if there is one."""
        link = reference.link
        if link.written == link.target:
            return self._of_plain_target(reference)
        from sayso.documents.links.rewriting import target_edit

        if target_edit(reference, link.written):
            return self._of_plain_target(reference)
        # A template wraps the target, as in `{{ site.baseurl }}/a.html`. The repair keeps the wrapping.
        hint = self._of_plain_target(reference._replace(link=link._replace(written=link.target)))
        if hint is None:
            return None
        return hint._replace(written=_rewrapped(link, hint.written))

    def _of_plain_target(self, reference: Reference) -> Hint | None:
        if reference.verdict.problem is LinkProblem.NO_ANCHOR:
            return self._for_anchor(self._sites.of(reference.page), reference)
        page = reference.page
        reference = reference.where_written()
        site = self._sites.of(reference.page)
        link = reference.link
        for scheme, target_without_it in _TARGETS_WITHOUT_SCHEME.items():
            if target_without_it.match(link.target):
                return Hint(written=scheme + link.written, target=reference.verdict.target or "", cause=HintCause.GUESS)
        for target, cause in self._candidate_files(site, reference):
            from html import unescape

            from sayso.documents.links.rewriting import retargeted

            written = retargeted(site, reference, target)
            if written is None:
                continue
            mended = link._replace(target=unescape(written))
            retried = site.judge_in_part(reference.page, reference.file, mended)
            if "#" in written and self._is_mere_namesake(reference, target, cause):
                # The anchor may come from a file that the target includes.
                inputs = site.inputs(reference.page, [reference._replace(link=mended, verdict=retried)])
                self.consulted[page].update([target], inputs or ())
                if retried.problem is LinkProblem.NO_ANCHOR:
                    continue
            if retried.target == target and retried.problem in (None, LinkProblem.NO_ANCHOR, LinkProblem.NO_LINE):
                return Hint(written=written, target=target, cause=cause)
        return None

    def _is_mere_namesake(self, reference: Reference, target: str, cause: HintCause) -> bool:
        """Return whether only its name speaks for a file in another folder. Then its anchor must fit too."""
        sought = reference.verdict.target or ""
        if cause is not HintCause.GUESS or reference.verdict.problem is not LinkProblem.MISSING:
            return False
        return parent(target) != parent(sought) and target != self.renames.current_paths.get(sought)

    def _candidate_files(self, site: "LinkSite", reference: Reference) -> Iterator[_Candidate]:
        """Yield the files that may have been meant, the likeliest first."""
        sought = reference.verdict.target
        problem = reference.verdict.problem
        if problem is LinkProblem.UNPUBLISHED and sought is not None:
            yield from _as_guesses([sought, child(sought, "index.md"), child(sought, "README.md")])
        if problem not in (LinkProblem.MISSING, LinkProblem.OUTSIDE):
            return
        if sought is None:
            name = basename(unquote(site.split(reference.link).path))
            yield from _as_guesses(self._only_namesake(name))
            return

        if reference.verdict.style is LinkStyle.ROUTE:
            sought = self._former_source(sought)
        if sought not in self._candidates_by_path:
            self._candidates_by_path[sought] = self._files_in_place_of(sought)
        candidates = self._candidates_by_path[sought]
        certain = [candidate for candidate in candidates if candidate.cause is not HintCause.GUESS]
        if certain:
            yield from certain
        else:
            yield from self._targets_before_the_move(site, reference)
        yield from candidates

    def _former_source(self, likely_source: str) -> str:
        """Return the renamed file that gave the same route as `likely_source` would, or else that one."""
        name, _ = posixpath.splitext(likely_source)
        sources = [likely_source, *(name + ending for ending in _SOURCES_OF_A_ROUTE)]
        return next((path for path in sources if path in self.renames.current_paths), likely_source)

    def _files_in_place_of(self, sought: str) -> list[_Candidate]:
        """Return the one file that is certain to be meant by a missing path, or else some guesses."""
        respellings = self._respellings(sought)
        if len(respellings) == 1:
            [path] = respellings
            has_same_case = unicodedata.normalize("NFC", sought) == unicodedata.normalize("NFC", path)
            return [_Candidate(path, HintCause.UNICODE_FORM if has_same_case else HintCause.CASE)]
        renamed = self.renames.current_paths.get(sought)
        if renamed:
            cause = HintCause.RENAMED if self.renames.is_certain(sought) else HintCause.GUESS
            return [_Candidate(renamed, cause)]
        if respellings:
            return _as_guesses(respellings)
        for guess in (self._with_related_ending, self._only_namesake, self._with_similar_name):
            paths = guess(sought)
            if paths:
                return _as_guesses(paths)
        return []

    def _respellings(self, sought: str) -> list[str]:
        """Return the paths that differ from `sought` in letter case or Unicode form alone."""
        folder, slash, name = sought.rpartition("/")
        folders = self._folder_respellings(folder) if slash else [""]
        return sorted(self._respelt_in(folders, name))

    def _folder_respellings(self, folder: str) -> list[str]:
        if folder not in self._respellings_by_folder:
            folders = [""]
            for name in folder.split("/"):
                folders = self._respelt_in(folders, name)
            self._respellings_by_folder[folder] = folders
        return self._respellings_by_folder[folder]

    def _respelt_in(self, folders: list[str], name: str) -> list[str]:
        return [child(folder, spelling) for folder in folders for spelling in self._names_like(name, folder)]

    def _names_like(self, name: str, folder: str) -> list[str]:
        if name == "..":
            return [name]
        if folder not in self._folded_listings:
            listing = defaultdict(list)
            for sibling in self._tree.names_in(folder):
                listing[_folded(sibling)].append(sibling)
            self._folded_listings[folder] = listing
        return self._folded_listings[folder].get(_folded(name), [])

    def _with_related_ending(self, sought: str) -> list[str]:
        folder = parent(sought)
        stem, ending = posixpath.splitext(basename(sought))
        for endings in _RELATED_ENDINGS:
            if ending in endings:
                siblings = self._tree.names_in(folder)
                return [child(folder, stem + other) for other in endings if stem + other in siblings]
        return []

    def _only_namesake(self, sought: str) -> list[str]:
        """Return the only file of that name, if there is one. A name such as `README.md` includes its folder's."""
        namesakes = self._files_by_name.get(basename(sought), [])
        if len(namesakes) > 1:
            folder_and_name = "/".join(sought.split("/")[-2:])
            namesakes = [path for path in namesakes if f"/{path}".endswith(f"/{folder_and_name}")]
        return namesakes if len(namesakes) == 1 else []

    def _with_similar_name(self, sought: str) -> list[str]:
        folder = parent(sought)
        siblings = self._tree.names_in(folder)
        if not siblings or len(siblings) > _MAX_NAMES_TO_COMPARE:
            return []
        stem, ending = posixpath.splitext(basename(sought))
        stems = [name.removesuffix(ending) for name in siblings if name.endswith(ending)]
        similar = closest(stem, stems, _MIN_NAME_SIMILARITY)
        return [child(folder, similar + ending)] if similar else []

    def _targets_before_the_move(self, site: "LinkSite", reference: Reference) -> Iterator[_Candidate]:
        """The page itself may have been moved, with a relative link that was right where it used to be."""
        former_paths = self.renames.former_paths.get(reference.file)
        if not former_paths:
            return
        path = unquote(site.split(reference.link).path)
        if path.startswith("/"):
            return
        is_certain_by_target = {}
        for former_path in former_paths:
            target = self._tree.join(parent(former_path), path)
            is_certain = self.renames.is_certain(former_path)
            if target in self.renames.current_paths:
                is_certain = is_certain and self.renames.is_certain(target)
                target = self.renames.current_paths[target]
            if target and self._tree.find(target).kind is not EntryKind.MISSING:
                is_certain_by_target[target] = is_certain
        for target, is_certain in is_certain_by_target.items():
            is_only_answer = is_certain and len(is_certain_by_target) == 1
            yield _Candidate(target, HintCause.RENAMED if is_only_answer else HintCause.GUESS)

    def _for_anchor(self, site: "LinkSite", reference: Reference) -> Hint | None:
        link = reference.link
        target = reference.verdict.target or ""
        shown = site.shown_at(target)
        if shown is None:
            return None
        address = site.split(link._replace(target=link.written))
        if site.has_line_anchors and _LINE_ANCHOR.fullmatch(address.anchor):
            return Hint(written=str(address._replace(query="?plain=1")), target=target, cause=HintCause.GUESS)

        is_wikilink = link.kind == "wiki"
        key = (site, shown, is_wikilink)
        if key not in self._anchor_spellings:
            self._anchor_spellings[key] = _AnchorSpellings(site, shown, wikilink=is_wikilink)
        meant = self._anchor_spellings[key].meant_by(address.anchor)
        if meant is None:
            return None
        return Hint(written=str(address._replace(fragment=f"#{meant.name}")), target=target, cause=meant.cause)

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._tree.files:
            index[basename(path)].append(path)
        return index


class _AnchorSpellings:
    """The anchors of one page, by the other ways in which people spell them."""

    def __init__(self, site: "LinkSite", path: str, *, wikilink: bool) -> None:
        from sayso.renderers.mkdocs.slugs import heading_slugs

        headings = site.page(path).headings
        without_ids = [heading._replace(explicit_id="") for heading in headings]
        spellings_by_heading = zip(
            site.spell_headings(headings, wikilink=wikilink),
            Dialect().slugs(without_ids),  # GitHub
            heading_slugs(without_ids),  # MkDocs
            [heading.explicit_id for heading in headings],
            strict=True,
        )
        self._by_other_dialect: dict[str, set[str]] = defaultdict(set)
        for own, *others in spellings_by_heading:
            if site.has_anchor(path, unquote(own)):
                for other in others:
                    self._by_other_dialect[other].add(own)

        self._anchors = site.spell_anchors(path, wikilink=wikilink)
        self._by_lower_case: dict[str, set[str]] = defaultdict(set)
        self._by_letters: dict[str, set[str]] = defaultdict(set)
        for anchor in self._anchors:
            self._by_letters[slug_skeleton(anchor)].add(anchor)
            self._by_lower_case[anchor.lower()].add(anchor)

    def meant_by(self, missing: str) -> _Candidate | None:
        """Return the anchor that was probably meant by one that the page lacks."""
        in_other_dialect = self._by_other_dialect[missing]
        if len(in_other_dialect) == 1:
            [anchor] = in_other_dialect
            return _Candidate(anchor, HintCause.DIALECT)
        in_other_case = self._by_lower_case[missing.lower()]
        if len(in_other_case) == 1:
            [anchor] = in_other_case
            return _Candidate(anchor, HintCause.CASE)
        with_other_punctuation = self._by_letters[slug_skeleton(missing)] - {missing}
        if len(with_other_punctuation) == 1:
            [anchor] = with_other_punctuation
            return _Candidate(anchor, HintCause.GUESS)
        if len(self._anchors) > _MAX_NAMES_TO_COMPARE:
            return None
        similar = closest(missing, self._anchors)
        if not similar or similar == missing:
            return None
        return _Candidate(similar, HintCause.GUESS)


def _rewrapped(link: Link, target: str) -> str:
    """Return a link's written text with another target in it, or just that target if the old one is not seen there."""
    old_path, _, old_anchor = link.target.partition("#")
    new_path, _, new_anchor = target.partition("#")
    old, new = (old_path, new_path) if old_path != new_path else (f"#{old_anchor}", f"#{new_anchor}")
    if not old or link.written.count(old) != 1:
        return target
    return link.written.replace(old, new)


def _as_guesses(paths: list[str]) -> list[_Candidate]:
    return [_Candidate(path, HintCause.GUESS) for path in paths]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
