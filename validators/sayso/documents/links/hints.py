"""What a broken reference was meant to reach. A hint is offered only if the link would then be sound."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cached_property
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from sayso.base.paths import basename, child, parent
from sayso.base.wording import closest
from sayso.documents.links.references import Links
from sayso.documents.links.rewriting import retargeted
from sayso.git import worktree
from sayso.markdown.dialect import Dialect
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Problem, Reference

RECENT_COMMITS = 200

_MOST_TO_COMPARE = 200
_SCHEME_LEFT_OUT = {
    "mailto:": re.compile(r"[\w.+-]+@[a-z][\w-]+\.[a-z.]+$"),
    "https://": re.compile(r"www\.|[a-z0-9.-]+\.(?:com|org|net|io|dev)(?:/|$)"),
}
_ALIKE = ((".md", ".mdx", ".html", ""), (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp"), (".yml", ".yaml"))


class Cause(StrEnum):
    CASE = auto()
    UNICODE_FORM = auto()
    RENAMED = auto()
    DIALECT = auto()
    GUESS = auto()


class Hint(NamedTuple):
    written: str  # the link's new target text
    target: str
    cause: Cause

    @property
    def certain(self) -> bool:
        return self.cause is not Cause.GUESS


class Hints:
    def __init__(self, links: Links, commits: int | None) -> None:
        self._links, self._tree, self._commits = links, links.project.tree, commits
        self._meant: dict[str, list[tuple[str, Cause]]] = {}
        self._folded_listings: dict[str, dict[str, list[str]]] = {}
        self._spellings: dict[tuple[Site, str, bool], _Spellings] = {}

    def of(self, reference: Reference) -> Hint | None:
        site, verdict = self._links.sites.of(reference.page), reference.verdict
        if verdict.problem is Problem.NO_ANCHOR:
            return self._for_anchor(site, reference)
        if scheme := next(
            (scheme for scheme, form in _SCHEME_LEFT_OUT.items() if form.match(reference.link.target)), None
        ):
            return Hint(scheme + reference.link.written, verdict.target or "", Cause.GUESS)
        for target, cause in self._candidates(site, reference):
            written = retargeted(site, reference, target)
            retried = site.judge(reference.page, reference.link._replace(target=unescape(written)))
            if retried.target == target and retried.problem in (None, Problem.NO_ANCHOR, Problem.NO_LINE):
                return Hint(written, target, cause)
        return None

    def _candidates(self, site: Site, reference: Reference) -> Iterator[tuple[str, Cause]]:
        sought, problem = reference.verdict.target, reference.verdict.problem
        if problem is Problem.UNPUBLISHED and sought is not None:
            yield from ((path, Cause.GUESS) for path in (sought, child(sought, "index.md"), child(sought, "README.md")))
        if problem not in (Problem.MISSING, Problem.OUTSIDE):
            return
        if sought is None:
            sought = basename(unquote(site.split(reference.link).path))
            yield from ((path, Cause.GUESS) for path in self._namesake(sought))
            return
        if sought not in self._meant:
            self._meant[sought] = list(self._files_meant(sought))
        certain = [meant for meant in self._meant[sought] if meant[1] is not Cause.GUESS]
        yield from certain or self._left_behind(site, reference)
        yield from self._meant[sought]

    def _files_meant(self, sought: str) -> Iterator[tuple[str, Cause]]:
        if len(respelt := self._respelt(sought)) == 1:
            same_case = unicodedata.normalize("NFC", sought) == unicodedata.normalize("NFC", respelt[0])
            yield respelt[0], Cause.UNICODE_FORM if same_case else Cause.CASE
        elif renamed := self.renamed.get(sought):
            yield renamed, Cause.RENAMED
        else:
            folder, name = parent(sought), basename(sought)
            stem, ending = posixpath.splitext(name)
            siblings = self._tree.names_in(folder)
            retyped = [stem + other for kind in _ALIKE if ending in kind for other in kind if stem + other in siblings]
            guesses = respelt or [child(folder, other) for other in retyped] or self._namesake(sought)
            if not guesses and len(siblings) <= _MOST_TO_COMPARE:
                stems = [other.removesuffix(ending) for other in siblings if other.endswith(ending)]
                guesses = [child(folder, meant + ending)] if (meant := closest(stem, stems, 0.8)) else []
            yield from ((path, Cause.GUESS) for path in guesses)

    def _respelt(self, sought: str) -> list[str]:
        """The paths that differ from `sought` in letter case or Unicode form alone."""
        paths = [""]
        for part in sought.split("/"):
            paths = [
                child(folder, name)
                for folder in paths
                for name in ([part] if part == ".." else self._by_folded_name(folder).get(_folded(part), ()))
            ]
        return sorted(paths)

    def _by_folded_name(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._folded_listings:
            listing = self._folded_listings[folder] = defaultdict(list)
            for name in self._tree.names_in(folder):
                listing[_folded(name)].append(name)
        return self._folded_listings[folder]

    def _namesake(self, sought: str) -> list[str]:
        """The only file of that name, where a name such as `README.md` includes its folder's."""
        namesakes = self._by_name.get(basename(sought), [])
        if len(namesakes) > 1:
            ending = "/" + "/".join(sought.split("/")[-2:])
            namesakes = [path for path in namesakes if f"/{path}".endswith(ending)]
        return namesakes if len(namesakes) == 1 else []

    def _left_behind(self, site: Site, reference: Reference) -> Iterator[tuple[str, Cause]]:
        """The page itself was moved, and its relative link was right where it used to be."""
        for old in self._former_names.get(reference.file, ()):
            path = unquote(site.split(reference.link).path)
            if not path.startswith("/") and (target := self._tree.join(parent(old), path)):
                yield self.renamed.get(target, target), Cause.RENAMED

    def _for_anchor(self, site: Site, reference: Reference) -> Hint | None:
        target = reference.verdict.target or ""
        shown = site.shown_at(target)
        address = site.split(reference.link._replace(target=reference.link.written))
        if shown is None:
            return None
        if re.fullmatch(r"L\d+(-L\d+)?", address.anchor) and site.renderer.name == "github":
            return Hint(str(address._replace(query="?plain=1")), target, Cause.GUESS)
        key = site, shown, reference.link.kind == "wiki"
        if key not in self._spellings:
            self._spellings[key] = _Spellings(site, shown, wikilink=key[2])
        meant = self._spellings[key].meant_by(address.anchor)
        return meant and Hint(str(address._replace(fragment=f"#{meant[0]}")), target, meant[1])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._tree.files:
            index[basename(path)].append(path)
        return index

    @cached_property
    def renamed(self) -> dict[str, str]:
        """Where each former path is now, through any chain of renames."""
        tree = self._tree
        fates: dict[str, str | None] = {}  # going back in time, what became of the file that was at each path
        latest: dict[str, str | None] = {}
        for old, new in reversed(worktree.moves(tree.repository, self._commits) if tree.repository else []):
            fates[old] = new and fates.get(new, new)
            latest.setdefault(old, fates[old])
        found = {tree.from_top(old): tree.from_top(new) for old, new in latest.items() if new}
        return {old: new for old, new in found.items() if tree.is_file(new) and not tree.is_file(old)}

    @cached_property
    def _former_names(self) -> dict[str, list[str]]:
        former = defaultdict(list)
        for old, new in self.renamed.items():
            former[new].append(old)
        return former


class _Spellings:
    """The anchors of one page, by the other ways in which people spell them."""

    def __init__(self, site: Site, path: str, *, wikilink: bool) -> None:
        from sayso.renderers.mkdocs.syntax import MkDocs

        headings = site.page(path).headings
        if site.renderer.name == "obsidian":
            texts = (" ".join(re.sub(r"[#|^\[\]]", " ", heading.text).split()) for heading in headings)
            self._own = own = [text if wikilink else text.replace(" ", "%20") for text in texts]
        else:
            own, self._own = site.renderer.dialect.slugs(headings), sorted(site.anchors(path))
        self._by_dialect, self._by_case = defaultdict(set), defaultdict(set)
        plain = [heading._replace(explicit_id="") for heading in headings]
        for slugs in (Dialect().slugs(plain), MkDocs().slugs(plain), [heading.explicit_id for heading in headings]):
            for slug, anchor in zip(slugs, own, strict=True):
                if site.has_anchor(path, unquote(anchor)):
                    self._by_dialect[slug].add(anchor)
        for anchor in self._own:
            self._by_case[anchor.lower()].add(anchor)

    def meant_by(self, anchor: str) -> tuple[str, Cause] | None:
        for found, cause in ((self._by_dialect[anchor], Cause.DIALECT), (self._by_case[anchor.lower()], Cause.CASE)):
            if len(found) == 1:
                return min(found), cause
        guess = closest(anchor, self._own) if len(self._own) <= _MOST_TO_COMPARE else None
        return (guess, Cause.GUESS) if guess and guess != anchor else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
