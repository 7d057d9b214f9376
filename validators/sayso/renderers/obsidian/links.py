"""Links in an Obsidian vault: by name, from anywhere, in any case."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from sayso.base.paths import basename, child, is_markdown, parent
from sayso.filetree import Kind
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.obsidian.syntax import fold
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Address, Problem, Style, Unchecked, Verdict


class ObsidianLinkSite(Site):
    def split(self, link: Link) -> Address:
        path, hash_sign, fragment = link.target.partition("#")  # a `?` is part of the name
        return Address(path.strip(), "", hash_sign + fragment)

    def locate(self, page: str, path: str, kind: LinkKind) -> Verdict:
        top = self.renderer.folder
        beside = self.tree.join(parent(page), path.lstrip("/"))
        from_top = child(top, posixpath.normpath(path.lstrip("/")))
        for ending in (".md", ""):
            name = fold(path.lstrip("/") + ending)
            namesakes = self._by_name.get(basename(name), {})
            if kind != "wiki" and beside and fold(beside + ending) in namesakes:
                return Verdict(namesakes[fold(beside + ending)])
            exact = [fold(f"{place}{ending}") for place in (from_top, beside)]
            matches = [key for key in exact if key in namesakes] or [k for k in namesakes if k.endswith(f"/{name}")]
            if matches:
                return Verdict(namesakes[matches[0]], style=Style.RELATIVE if path.startswith(".") else Style.NAME)
        verdict = super().locate(page, path, kind)
        if kind != "wiki" and (verdict.problem is not Problem.MISSING or "." in basename(path)):
            return verdict
        sought = beside if path.startswith(".") and beside else from_top
        sought += "" if "." in basename(path) else ".md"
        problem = Problem.IGNORED if self.tree.find(sought).kind is Kind.IGNORED else Problem.MISSING
        return Verdict(sought, problem, style=Style.RELATIVE if path.startswith(".") else Style.NAME)

    def spell(self, page: str, target: str, like: str, verdict: Verdict) -> str:
        path = super().spell(page, target, like, verdict)
        if verdict.style is Style.NAME:
            rivals = set(self._by_name.get(fold(basename(target)), {}).values()) - {target, verdict.target}
            keeps_its_name = basename(target) == basename(verdict.target or "") and verdict.sound
            short = "/" not in like and (keeps_its_name or not rivals)
            path = basename(target) if short else target.removeprefix(child(self.renderer.folder, ""))
        return path if like.lower().endswith(".md") else path.removesuffix(".md")

    def follow_fragment(self, verdict: Verdict, address: Address) -> Verdict:
        if not is_markdown(verdict.target or ""):
            return verdict._replace(unchecked=Unchecked.OPAQUE)
        return super().follow_fragment(verdict, address)

    def collect_anchors(self, path: str) -> Iterable[str]:
        page = self.page(path)
        return (*page.slugs, *page.ids)

    def has_anchor(self, path: str, anchor: str) -> bool:
        """`#Chapter#Section` names a heading under another."""
        anchors, slug = self.anchors(path), self.renderer.dialect.slug
        parts = (part.strip() for part in anchor.split("#") if part.strip())
        return (
            anchor in anchors
            or (not anchor.startswith("^") and slug(anchor) in anchors)
            or all((part.lower() if part.startswith("^") else slug(part)) in anchors for part in parts)
        )

    @cached_property
    def _by_name(self) -> dict[str, dict[str, str]]:
        """By folded name, then by folded path, shortest first."""
        index: dict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(self.tree.below(self.renderer.folder), key=len):
            if self.tree.is_file(path) and self.project.renderers.of(path) is self.renderer:
                index[fold(basename(path))][fold(path)] = path
        return index
