"""What a built page says of itself. Only `sayso preflight` runs these."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Location, Severity
from sayso.base.wording import counted
from sayso.rules.catalogue import rule
from sayso.rules.examples import built

if TYPE_CHECKING:
    from sayso.publish.preflight.context import Inspection

_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z\d]{1,8})*")


@rule("site/missing-title", example=built(title=""), repair=built())
def missing_title(inspection: "Inspection") -> Iterator[Finding]:
    """A page has no title, which tabs, screen readers and search results show."""
    for path, page in inspection.outgoing.proper.items():
        if not page.title:
            yield inspection.finding(
                path, "The page has no title.", "Give it a `<title>` of its own.", near="<title|<head"
            )


@rule("site/missing-description", Severity.WARNING, example=built(description=""), repair=built())
def missing_description(inspection: "Inspection") -> Iterator[Finding]:
    """A page has no description for search results and link previews."""
    for path, page in inspection.outgoing.searchable.items():
        if not page.description:
            fix = 'Say in one sentence what it offers, in `<meta name="description">`.'
            yield inspection.finding(path, "The page has no description.", fix, near="<head")


def _duplicates(inspection: "Inspection", part: str, near: str) -> Iterator[Finding]:
    groups = defaultdict(list)
    for path, page in inspection.outgoing.searchable.items():
        groups[getattr(page, part).casefold(), page.language.lower()].append(path)
    for (text, _), paths in groups.items():
        for path in paths if text and len(paths) > 1 else ():
            message = f"The page has the same {part} as {counted(len(paths) - 1, 'other')}."
            fix = "Say what sets it apart. If they are one page, name one of them as canonical."
            related = [Location(other, 1, f"the same {part}") for other in paths[:4] if other != path]
            yield inspection.finding(path, message, fix, part, near=near)._replace(related=related)


_OTHER = built("other.html", title="Other", description="Another.")


@rule(
    "site/duplicate-title",
    Severity.WARNING,
    example=built() | built("other.html", description="Another."),
    repair=_OTHER,
)
def duplicate_title(inspection: "Inspection") -> Iterator[Finding]:
    """Two pages in one language have the same title."""
    return _duplicates(inspection, "title", "<title")


@rule(
    "site/duplicate-description", Severity.WARNING, example=built() | built("other.html", title="Other"), repair=_OTHER
)
def duplicate_description(inspection: "Inspection") -> Iterator[Finding]:
    """Two pages in one language have the same description."""
    return _duplicates(inspection, "description", r"<meta[^<>]*description")


@rule("site/language", example=built(language="english"), repair=built())
def language(inspection: "Inspection") -> Iterator[Finding]:
    """A page does not say which language it is in, so a screen reader must guess."""
    for path, page in inspection.outgoing.proper.items():
        if not _LANGUAGE.fullmatch(page.language):
            message = f"`{page.language}` is no language tag." if page.language else "The page names no language."
            yield inspection.finding(path, message, 'Write `<html lang="en">`, or a tag such as `pt-BR`.', near="<html")


@rule("site/headings", Severity.WARNING, example=built(body="<h3>Prices</h3>"), repair=built(body="<h2>Prices</h2>"))
def headings(inspection: "Inspection") -> Iterator[Finding]:
    """A page has no main heading or several, or it skips a level."""
    for path, page in inspection.outgoing.proper.items():
        if page.main_headings != 1:
            message = f"The page has {page.main_headings or 'no'} `<h1>`."
            yield inspection.finding(path, message, "Give it exactly one.", near="<h1|<body")
        for before, level, text in page.skips:
            shown = inspection.shortened(text, 60)
            message = f"The heading `{shown}` goes from level {before} to {level}."
            yield inspection.finding(path, message, f"Make it level {before + 1}.", shown, near=f"<h{level}")


_IMAGE = '<img src="https://example.org/a.png"'


@rule("site/image-text", example=built(body=f"{_IMAGE}>"), repair=built(body=f'{_IMAGE} alt="A red bicycle">'))
def image_text(inspection: "Inspection") -> Iterator[Finding]:
    """An image has no text for those who cannot see it."""
    for path, page in inspection.outgoing.pages.items():
        for source in page.undescribed:
            fix = 'Say in `alt` what it shows. For a decoration, write `alt=""`.'
            shown = inspection.shortened(source, 100)
            yield inspection.finding(path, f"The image `{shown}` has no text.", fix, source)._replace(subject=shown)


_DATA = '<script type="application/ld+json">{}</script>'


@rule(
    "site/structured-data",
    example=built(body=_DATA.format('{"name": "Shop",}')),
    repair=built(body=_DATA.format('{"name": "Shop"}')),
)
def structured_data(inspection: "Inspection") -> Iterator[Finding]:
    """A block of JSON-LD does not parse, so search engines drop it."""
    for path, page in inspection.outgoing.pages.items():
        for fault in page.bad_data:
            yield inspection.finding(
                path, f"Its JSON-LD does not parse: {fault}.", "Write it with a JSON encoder.", near=r"ld\+json"
            )


@rule(
    "site/local-link", Severity.WARNING, example=built(body='<a href="http://localhost:8000/">Demo</a>'), repair=built()
)
def local_link(inspection: "Inspection") -> Iterator[Finding]:
    """A link or a resource is on the author's own machine."""
    for path, address, target in inspection.outgoing.site.links:
        if target.reach == "local":
            fix = "Use the public address. If readers are meant to run it themselves, write it as code."
            yield inspection.finding(path, f"`{address}` works only on one machine.", fix, address)
