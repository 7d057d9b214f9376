"""Starlight's Markdown and MDX: anchors, imports, and the links in front matter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Include, Link, LinkKind, Page
from sayso.renderers import mdx
from sayso.renderers.patterns import includes_in
from sayso.renderers.targets import is_external

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# A dialect is not told a file's name. Without one of these signs, MDX is all but CommonMark.
_SIGN_OF_MDX = re.compile(r"""^import [^\n]*['"{];?$|^[ \t]*+<[A-Z][a-z]|\{/\*""", re.MULTILINE)
# Scripts are left out, since their endings need not be those of their files.
_IMPORTED_FILE = re.compile(
    mdx.IMPORT_UP_TO_ITS_PATH + r"""(?P<target>[^'"?\n]+\.(?:mdx?|astro|png|jpe?g|gif|svg|webp|avif|mp4))['"]""",
    re.MULTILINE,
)
_HEADING_ID = re.compile(r"\\?[{\[] ?#(?P<id>[^\s{}\[\]]++) ?[}\]]\s*$")
_BADGE = re.compile(r" ?:badge\[[^\[\]]*+\](?:\{[^{}]*+\})?")


@dataclass(frozen=True)
class StarlightDialect(Dialect):
    """Markdown and MDX as Astro reads them."""

    math: bool = False
    alias_prefixes: tuple[str, ...] = ()  # such as `~/`
    explicit_ids: bool = False  # a plugin reads `{#id}`
    trims_last_hyphen: bool | None = None  # of a heading's anchor, as Astro did before 6; None if that is unknown

    def prepare(self, text: str) -> str:
        text = super().prepare(text)
        return mdx.as_commonmark(text) if _SIGN_OF_MDX.search(text) else text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        ids = ["_top", *_ids_of_tags(scan)]
        for name in scan.footnotes:
            ids += [f"user-content-fn-{name}", f"user-content-fnref-{name}"]
        # In `src={logo}`, the name stands for a file that is checked where it is imported.
        links = [link for link in page.links if link.kind != "src" or not link.target.startswith("{")]
        page = page._replace(ids=ids, links=[*_in_front_matter(page), *links], includes=list(self._imports(scan)))

        headings = [heading._replace(text=_BADGE.sub("", heading.text)) for heading in scan.headings]
        if self.explicit_ids:
            headings = with_explicit_ids(headings, _HEADING_ID)
        return page, headings

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        slugs = super().slugs(headings)
        if self.trims_last_hyphen:
            return [slug.removesuffix("-") for slug in slugs]
        return slugs

    def _imports(self, scan: "Scan") -> Iterator[Include]:
        """Yield each import of one of the project's files. Only Markdown brings links and headings along."""
        for include in includes_in(scan, _IMPORTED_FILE):
            if not include.in_code and include.target.startswith(("./", "../", *self.alias_prefixes)):
                yield include._replace(in_code=not include.target.endswith((".md", ".mdx")))


def _ids_of_tags(scan: "Scan") -> Iterator[str]:
    """Only on `<a>` is a name an anchor. On a component it is often that of an icon."""
    for tag in scan.tags:
        for name, attribute in tag.attributes.items():
            if name == "id" or (name == "name" and tag.name == "a"):
                yield attribute.value


def _in_front_matter(page: Page) -> Iterator[Link]:
    """Yield the hero's links and images, and the links to the pages before and after. Their columns are unknown."""
    for path, line in page.meta_lines.items():
        kind: LinkKind
        if re.fullmatch(r"(?:prev|next|hero/actions/\d+)/link", path):
            kind = "href"
        elif re.fullmatch(r"hero/image/(?:file|dark|light)", path):
            kind = "image"
        else:
            continue
        target = page.meta_at(path)
        if isinstance(target, str) and not is_external(target):
            yield Link.on_line(kind, target, line)
