"""How each renderer departs from CommonMark. A dialect's `repr` is part of the key that its pages are cached under."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.page import Heading, Page

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_NOT_IN_A_SLUG = re.compile(r"[^a-z0-9_ -]")
_SLUG_CATEGORIES = frozenset(("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "Pc"))
_TEMPLATE_TARGET = re.compile(r"\]\(\{[{%][^\n()]*\)")


@dataclass(frozen=True)
class Dialect:
    """GitHub's Markdown, from which the others depart."""

    math: bool = True
    wikilinks: bool = False

    def prepare(self, text: str) -> str:
        """Rewrite the dialect's own syntax as CommonMark that has the same links and headings.

        Every line stays, and so does each character's distance from the end of its line.
        """
        return allow_spaces(_TEMPLATE_TARGET, text) if "{" in text else text

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        """Add what CommonMark does not know of, and say which headings get an anchor."""
        headings = scan.headings
        if scan.html_headings:
            headings = sorted(headings + scan.html_headings, key=lambda heading: heading.line)
        if scan.footnotes:
            page = page._replace(ids=[*page.ids, *(f"{kind}-{n}" for n in scan.footnotes for kind in ("fn", "fnref"))])
        return page, headings

    def slug(self, text: str) -> str:
        return _NOT_IN_A_SLUG.sub(_keep_if_wordlike, text.lower()).replace(" ", "-")

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        """The anchor of each heading. Repeats count from `-1`."""
        repeats: dict[str, int] = {}
        slugs = []
        for heading in headings:
            if heading.explicit_id:
                slugs.append(heading.explicit_id)
                continue
            slug = first = self.slug(heading.text)
            while slug in repeats:
                repeats[first] += 1
                slug = f"{first}-{repeats[first]}"
            repeats[slug] = 0
            slugs.append(slug)
        return slugs


def allow_spaces(targets: re.Pattern[str], text: str) -> str:
    from sayso.markdown.scan import SPACE

    return targets.sub(lambda match: match[0].replace(" ", SPACE), text)


def with_explicit_ids(headings: Sequence[Heading], marker: re.Pattern[str]) -> list[Heading]:
    """Move an id that ends a heading, and is the last group of `marker`, out of its text."""
    return [
        heading._replace(text=heading.text[: found.start()].rstrip(), explicit_id=found[found.lastindex or 0])
        if "#" in heading.text and (found := marker.search(heading.text))
        else heading
        for heading in headings
    ]


def _keep_if_wordlike(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]) in _SLUG_CATEGORIES else ""
