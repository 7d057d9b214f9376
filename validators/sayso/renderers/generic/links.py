"""Links under a generator that Sayso does not know. It blames only what no generator could make work."""

import posixpath
from collections.abc import Iterable

from sayso.base.paths import basename, is_markdown, parent
from sayso.markdown.page import Link, LinkKind
from sayso.renderers.contract import ProjectView, Renderer
from sayso.renderers.site import LinkSite
from sayso.renderers.targets import slug_skeleton
from sayso.renderers.verdicts import LinkProblem, LinkVerdict, UncheckedReason

# How the anchors of footnotes, citations and client-side routes start.
_GENERATED_ANCHOR_PREFIXES = ("fn", "footnote", "cite", "ref-", "_", "/")


class GenericLinkSite(LinkSite):
    """Follows links to source files, and leaves unchecked whatever may be a URL of the built site."""

    def __init__(self, project: ProjectView, renderer: Renderer) -> None:
        super().__init__(project, renderer)
        # By page, with None where a generator may transliterate its headings into anything.
        self._skeletons: dict[str, set[str] | None] = {}

    def vantage(self, page: str) -> str:
        return page

    def locate(self, page: str, path: str, kind: LinkKind) -> LinkVerdict:
        verdict = super().locate(page, path, kind)
        if verdict.sound and self.tree.is_file(verdict.target):
            return verdict
        names_a_source = is_markdown(path) and kind not in ("href", "src") and not path.startswith(("/", "@", "~"))
        if not names_a_source or self._some_generator_finds(page, path):
            return LinkVerdict(unchecked=UncheckedReason.ROUTE)
        return verdict

    def collect_anchors(self, path: str) -> Iterable[str]:
        return self.page(path).anchors

    def has_anchor(self, path: str, anchor: str) -> bool:
        return anchor in self.anchors(path)

    def may_generate(self, path: str, anchor: str) -> bool:
        page = self.page(path)
        if page.dynamic or not anchor.isascii() or anchor.startswith(_GENERATED_ANCHOR_PREFIXES):
            return True
        if path not in self._skeletons:
            known = {slug_skeleton(name) for name in (*self.anchors(path), page.title)}
            self._skeletons[path] = known if all(map(str.isascii, known)) else None
        skeletons = self._skeletons[path]
        sought = slug_skeleton(anchor)
        without_counter = sought.rstrip("0123456789")
        return skeletons is None or sought in skeletons or without_counter in skeletons

    def judge_undefined(self, page: str, link: Link) -> LinkVerdict:
        if self.page(page).dynamic:  # a shortcode may bring the definition along
            return LinkVerdict(unchecked=UncheckedReason.TEMPLATE)
        return LinkVerdict(problem=LinkProblem.UNDEFINED)

    def _some_generator_finds(self, page: str, path: str) -> bool:
        """Hugo and Docsify also look from the top of the site, and mdBook reads `index.md` as `README.md`."""
        spellings = [path]
        if basename(path) == "index.md":
            spellings.append(posixpath.join(parent(path), "README.md"))
        for start in (parent(page), self.renderer.folder, page):
            if any(self.tree.is_file(self.tree.join(start, spelling)) for spelling in spellings):
                return True
        return False
