"""Docusaurus's Markdown: MDX, explicit heading ids and imported partials."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Page
from sayso.renderers import mdx

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_HEADING_ID = re.compile(r"\\?\{#(?P<id>[^\s{}]+)\}\s*$")
# `{/* #id */}` or `<!-- #id -->` at the end of a line.
_COMMENTED_ID = re.compile(r"(?:\{/\*|<!--) *#(?P<id>[^\s*<>]{1,200}?) *(?:\*/\}|-->) *$", re.MULTILINE)
_OWN_COMPONENT_IMPORT = re.compile(
    mdx.IMPORT_UP_TO_ITS_PATH + r"""(?!@theme/|@docusaurus/)[^'"\n]+(?<!\.md)(?<!\.mdx)['"]""", re.MULTILINE
)


@dataclass(frozen=True)
class MdxDialect(Dialect):
    """MDX as Docusaurus reads it."""

    def prepare(self, text: str) -> str:
        return mdx.as_commonmark(super().prepare(text))

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        commented_ids = {line: match["id"] for match, line in scan.in_prose(_COMMENTED_ID)}
        headings = []
        for heading in with_explicit_ids(scan.headings, _HEADING_ID):
            if heading.line in commented_ids:
                heading = heading._replace(explicit_id=commented_ids[heading.line])
            headings.append(heading)
        ids = list(page.ids)
        for name in scan.footnotes:
            ids += [f"user-content-fn-{name}", f"user-content-fnref-{name}"]
        page = page._replace(
            ids=ids,
            includes=mdx.imported_partials(scan),
            dynamic=any(scan.in_prose(_OWN_COMPONENT_IMPORT)),
        )
        return page, headings
