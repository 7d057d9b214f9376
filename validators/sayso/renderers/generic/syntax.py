"""Markdown for a site generator that Sayso does not know: only what they all agree on."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

# `{#id}`, `{: #id .class}` or `[#id]` at the end of a heading.
_HEADING_ID = re.compile(r"(?:\{:? ?|\[)#(?P<id>[^\s{}\[\]]++)[^{}\[\]]*+[}\]]\s*$")

# Each of these patterns opens with a fixed character, which makes the search for it quick.
_KRAMDOWN_ID = re.compile(r"\{:? ?#(?P<id>[^\s{}]+)")
_MYST_TARGET = re.compile(r"\((?P<id>[^\s()]+)\)=\n")
_SHORTCODE_LIQUID_OR_DIRECTIVE = re.compile(r"\{(?:\{[<%#]|%|(?<=```\{))")
_INCLUDE_OR_COMPONENT = re.compile(r"<(?:!--\s*@include|[A-Z][a-z]\w*[\s/>])")


@dataclass(frozen=True)
class GenericDialect(Dialect):
    """GitHub's Markdown with explicit ids, and with signs that a generator adds content."""

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        page, headings = super().refine(page, scan)
        ids = list(page.ids)
        for pattern in (_KRAMDOWN_ID, _MYST_TARGET):
            ids += [match["id"] for match, _ in scan.in_prose(pattern)]
        text = scan.original
        dynamic = bool(_SHORTCODE_LIQUID_OR_DIRECTIVE.search(text) or _INCLUDE_OR_COMPONENT.search(text))
        return page._replace(ids=ids, dynamic=dynamic), with_explicit_ids(headings, _HEADING_ID)
