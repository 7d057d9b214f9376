"""Markdown for a site generator that Sayso does not know: only what they all agree on."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialects import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_HEADING_ID = re.compile(r"(?:\{:? ?|\[)#([^\s{}\[\]]+)[^{}\[\]]*[}\]]\s*$")
# {#id}, kramdown's {: #id}, and MyST's (id)=
_OTHER_ID = re.compile(r"\{:? ?#([^\s{}]+)|^\(([^\s()]+)\)=", re.MULTILINE)
# Shortcodes, Liquid, mdBook and VitePress includes, components, and directives.
_GENERATES = re.compile(r"\{\{[<%#]|\{%|<!--\s*@include|^[ \t]*<[A-Z]|^:::+ ?\w+\.|^```\{", re.MULTILINE)


@dataclass(frozen=True)
class Generic(Dialect):
    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        page, headings = super().refine(page, scan)
        ids = [match[1] or match[2] for match, _ in scan.in_prose(_OTHER_ID)]
        page = page._replace(ids=[*page.ids, *ids], dynamic=bool(_GENERATES.search(scan.original)))
        return page, with_explicit_ids(headings, _HEADING_ID)
