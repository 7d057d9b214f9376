"""Links in an Obsidian vault: by name, from anywhere, in any case."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, parent
from sayso.filetree import EntryKind
from sayso.markdown.page import Heading, Link, LinkKind
from sayso.renderers.obsidian.syntax import fold_name
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkAddress, LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

_WIKILINK_SYNTAX = re.compile(r"[#|^\[\]]")


class ObsidianLinkSite(LinkSite):
    """Follows links as Obsidian does in one vault."""

    never_decoded = "&$,"

    def split(self, link: Link) -> LinkAddress:
        path, hash_sign, fragment = link.target.partition("#")  # a `?` is part of the name
        return LinkAddress(path=path.strip(), query="", fragment=hash_sign + fragment)

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        name = path.lstrip("/")
        beside_page = self.tree.join(parent(page), name)
        from_top = child(self.renderer.folder, posixpath.normpath(name))
        style = LinkStyle.RELATIVE if path.startswith(".") else LinkStyle.NAME

        for ending in (".md", ""):
            folded_name = fold_name(name + ending)
            namesakes = self._files_by_name.get(basename(folded_name), {})
            if kind != "wiki" and beside_page:
                neighbour = namesakes.get(fold_name(beside_page + ending))
                if neighbour:
                    return LinkVerdict(neighbour)
            exact_paths = [fold_name(f"{place}{ending}") for place in (from_top, beside_page)]
            file = _best_namesake(namesakes, exact_paths, folded_name)
            if file:
                return LinkVerdict(file, style=style)

        has_extension = "." in basename(path)
        verdict = super().locate(page, path, kind)
        if kind != "wiki" and (verdict.problem is not LinkProblem.MISSING or has_extension):
            return verdict
        sought = beside_page if style is LinkStyle.RELATIVE and beside_page else from_top
        if not has_extension:
            sought += ".md"
        problem = LinkProblem.IGNORED if self.tree.find(sought).kind is EntryKind.IGNORED else LinkProblem.MISSING
        return LinkVerdict(sought, problem=problem, style=style)

    def spell(self, page: str, target: str, like: str, verdict: LinkVerdict) -> str:
        if verdict.style is not LinkStyle.NAME:
            path = super().spell(page, target, like, verdict)
        else:
            path = self._name_for(target, like, verdict)
        if like.lower().endswith(".md"):
            return path
        return path.removesuffix(".md")

    def follow_fragment(self, verdict: LinkVerdict, address: LinkAddress) -> LinkVerdict:
        if not is_markdown(verdict.target or ""):
            return verdict._replace(unchecked=UncheckedReason.OPAQUE)
        return super().follow_fragment(verdict, address)

    def collect_anchors(self, path: str) -> Iterable[str]:
        return self.page(path).anchors

    def has_anchor(self, path: str, anchor: str) -> bool:
        anchors = self.anchors(path)
        if anchor in anchors:
            return True
        if not anchor.startswith("^") and self.renderer.dialect.slug(anchor) in anchors:
            return True
        # `#Chapter#Section` names a heading under another.
        parts = [part.strip() for part in anchor.split("#")]
        return all(self._normal_anchor(part) in anchors for part in parts if part)

    def spell_headings(self, headings: Sequence[Heading], *, wikilink: bool) -> list[str]:
        space = " " if wikilink else "%20"
        return [space.join(_WIKILINK_SYNTAX.sub(" ", heading.text).split()) for heading in headings]

    def spell_anchors(self, path: str, *, wikilink: bool) -> list[str]:
        return self.spell_headings(self.page(path).headings, wikilink=wikilink)

    def _normal_anchor(self, anchor: str) -> str:
        if anchor.startswith("^"):  # a block id
            return anchor.lower()
        return self.renderer.dialect.slug(anchor)

    def _name_for(self, target: str, like: str, verdict: LinkVerdict) -> str:
        """Return as much of the end of the target's path as `like` had, or all of it if that would be ambiguous."""
        vault = child(self.renderer.folder, "")
        whole_path = target.removeprefix(vault)
        depth = like.count("/") + 1
        present_names = (verdict.target or "").removeprefix(vault).split("/")
        if depth > 1 and depth >= len(present_names):
            return whole_path
        name = "/".join(whole_path.split("/")[-depth:])
        if verdict.sound and name == "/".join(present_names[-depth:]):
            return name
        for path, file in self._files_by_name.get(fold_name(basename(name)), {}).items():
            if file not in (target, verdict.target) and f"/{path}".endswith(f"/{fold_name(name)}"):
                return whole_path
        return name

    @cached_property
    def _files_by_name(self) -> dict[str, dict[str, str]]:
        """The files of the vault by folded name, and then by folded path, shortest first."""
        index: dict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(self.tree.files_below(self.renderer.folder), key=len):
            if self.tree.is_file(path) and self.project.renderers.of(path) is self.renderer:
                index[fold_name(basename(path))][fold_name(path)] = path
        return index


def _best_namesake(namesakes: dict[str, str], exact_paths: list[str], name: str) -> str | None:
    """Return the file at one of the exact paths, or else the first whose path ends in `name`. All are folded."""
    for path in exact_paths:
        if path in namesakes:
            return namesakes[path]
    for path, file in namesakes.items():
        if path.endswith(f"/{name}"):
            return file
    return None
