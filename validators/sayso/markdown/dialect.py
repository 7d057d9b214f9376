"""GitHub's dialect of Markdown, from which the other renderers' dialects depart."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.markdown.page import Heading, Page
from sayso.markdown.searching import holds

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan

_NOT_IN_AN_ASCII_SLUG = re.compile(r"[^a-z0-9_ -]")
_ASCII_LEFT_OUT = bytes(code for code in range(128) if _NOT_IN_AN_ASCII_SLUG.match(chr(code)))
_SPACE_TO_HYPHEN = bytes.maketrans(b" ", b"-")
# Unicode's letters, marks, digits and connectors.
_SLUG_CATEGORIES = frozenset(("Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "Pc"))
# `]({{ site.url }}/page)`
_TEMPLATE_TARGET = re.compile(r"\]\(\{[{%][^\n()]*\)")


@dataclass(frozen=True)
class Dialect:
    """How a renderer departs from CommonMark. Its `repr` is part of the key that its pages are cached under."""

    math: bool = True
    wikilinks: bool = False

    def prepare(self, text: str) -> str:
        """Rewrite the dialect's own syntax as CommonMark that has the same links and headings.

        Every line stays, and so does each character's distance from the end of its line.
        """
        if not holds(text, "{{", "{%"):
            return text
        return allow_spaces(_TEMPLATE_TARGET, text)

    def refine(self, page: Page, scan: "Scan") -> tuple[Page, list[Heading]]:
        """Return the page with what CommonMark does not know of, and the headings that get an anchor."""
        headings = scan.headings
        if scan.html_headings:
            headings = sorted(headings + scan.html_headings, key=lambda heading: heading.line)
        if scan.footnotes:
            ids = list(page.ids)
            for name in scan.footnotes:
                ids += [f"fn-{name}", f"fnref-{name}"]
            page = page._replace(ids=ids)
        return page, headings

    def slug(self, text: str) -> str:
        """Return the anchor that a heading with this text gets, if it is the only one."""
        if text.isascii():  # most headings, which need no look-up for each character
            return text.lower().encode().translate(_SPACE_TO_HYPHEN, _ASCII_LEFT_OUT).decode()
        return _NOT_IN_AN_ASCII_SLUG.sub(_keep_if_wordlike, text.lower()).replace(" ", "-")

    def slugs(self, headings: Sequence[Heading]) -> list[str]:
        """Return the anchor of each heading. Repeats count from `-1`."""
        slugs = [heading.explicit_id or self.slug(heading.text) for heading in headings]
        if len(set(slugs)) < len(slugs):
            repeats: dict[str, int] = {}
            for index, heading in enumerate(headings):
                if not heading.explicit_id:
                    slugs[index] = take_slug(slugs[index], repeats)
        return slugs


def take_slug(wanted: str, repeats: dict[str, int]) -> str:
    """Return the first of `wanted`, `wanted-1` and so on that is not yet among the `repeats`, and add it to them."""
    slug = wanted
    while slug in repeats:
        repeats[wanted] += 1
        slug = f"{wanted}-{repeats[wanted]}"
    repeats[slug] = 0
    return slug


def allow_spaces(targets: re.Pattern[str], text: str) -> str:
    """Return the text with a stand-in for each space in the link targets that the pattern finds."""
    from sayso.markdown.events import SPACE_STAND_IN

    return targets.sub(lambda match: match[0].replace(" ", SPACE_STAND_IN), text)


def with_explicit_ids(headings: Sequence[Heading], marker: re.Pattern[str]) -> list[Heading]:
    """Return the headings with each closing id, which is the group `id` of `marker`, moved out of their text."""
    result = []
    for heading in headings:
        match = marker.search(heading.text) if "#" in heading.text else None
        if match:
            heading = heading._replace(text=heading.text[: match.start()].rstrip(), explicit_id=match["id"])
        result.append(heading)
    return result


def _keep_if_wordlike(match: re.Match[str]) -> str:
    character = match[0]
    return character if unicodedata.category(character) in _SLUG_CATEGORIES else ""
