"""Markdown for a site generator that Sayso does not know: only what they all agree on."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.dialect import Dialect, with_explicit_ids
from sayso.markdown.page import Heading, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_HEADING_ID = re.compile(r"(?:\{:? ?|\[)#([^\s{}\[\]]+)[^{}\[\]]*[}\]]\s*$")
# Each pattern opens with a fixed character, which makes the search for it quick.
_OTHER_IDS = (re.compile(r"\{:? ?#([^\s{}]+)"), re.compile(r"\(([^\s()]+)\)=\n"))  # kramdown's and MyST's
# Shortcodes, Liquid and directives; includes and components.
_GENERATORS = (re.compile(r"\{(?:\{[<%#]|%|(?<=```\{))"), re.compile(r"<(?:!--\s*@include|[A-Z][a-z]\w*[\s/>])"))


@dataclass(frozen=True)
class GenericDialect(Dialect):
    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        page, headings = super().refine(page, scan)
        ids = [match[1] for pattern in _OTHER_IDS for match, _ in scan.in_prose(pattern)]
        dynamic = any(pattern.search(scan.original) for pattern in _GENERATORS)
        page = page._replace(ids=[*page.ids, *ids], dynamic=dynamic)
        return page, with_explicit_ids(headings, _HEADING_ID)
