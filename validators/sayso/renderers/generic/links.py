"""Links under a generator that Sayso does not know. It blames only what no generator could make work."""

import posixpath
import re
from collections.abc import Iterable

from sayso.base.paths import basename, is_markdown, parent
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.site import Site
from sayso.renderers.verdicts import Problem, Unchecked, Verdict


def skeleton(anchor: str) -> str:
    """What every style of slug keeps."""
    return (
        re.sub(r"[^a-z0-9]+", "", anchor.lower()) if anchor.isascii() else "".join(filter(str.isalnum, anchor.lower()))
    )


class GenericLinkSite(Site):
    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> Verdict:
        verdict = super().locate(page, path, kind)
        if verdict.sound and self.tree.is_file(verdict.target):
            return verdict
        names_a_source = is_markdown(path) and kind not in ("href", "src") and not path.startswith(("/", "@", "~"))
        if not names_a_source or self._found_from_above(page, path):
            return Verdict(unchecked=Unchecked.ROUTE)
        return verdict

    def collect_anchors(self, path: str) -> Iterable[str]:
        page = self.page(path)
        return (*page.slugs, *page.ids)

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        page, bare = self.page(path), skeleton(anchor)
        if page.dynamic or not anchor.isascii() or re.match(r"fn|footnote|cite|ref-|_|/", anchor):
            return True
        known = {skeleton(name) for name in (*self.anchors(path), page.title)}
        return bare in known or bare.rstrip("0123456789") in known or any(not name.isascii() for name in known)

    def undefined(self, page: str, link: Link) -> Verdict:
        # A shortcode may bring the definition along.
        return Verdict(unchecked=Unchecked.TEMPLATE) if self.page(page).dynamic else Verdict(problem=Problem.UNDEFINED)

    def _found_from_above(self, page: str, path: str) -> bool:
        """Hugo and Docsify also look from the top of the site, and mdBook reads `index.md` as `README.md`."""
        paths = [path, posixpath.join(parent(path), "README.md")] if basename(path) == "index.md" else [path]
        folders = (parent(page), self.renderer.folder, page)
        return any(self.tree.is_file(self.tree.join(folder, name)) for folder in folders for name in paths)
