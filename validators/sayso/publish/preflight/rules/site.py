"""The rules for what a built page says about itself: its title, description, language, headings and images."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Location, Severity
from sayso.base.wording import counted
from sayso.rules.catalogue import rule
from sayso.rules.examples import built_page

if TYPE_CHECKING:
    from sayso.publish.preflight.context import PreflightContext

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z\d]{1,8})*")
_MAX_RELATED_PAGES = 4
_HEADING_EXCERPT_LENGTH = 60
_IMAGE_EXCERPT_LENGTH = 100


@rule("site/missing-title", example=built_page(title=""), repair=built_page())
def missing_title(context: "PreflightContext") -> Iterator[Finding]:
    """A page has no title. Browser tabs, screen readers and search results all need one."""
    for path, page in context.folder.content_pages.items():
        if not page.title:
            fix = "Give it a `<title>` of its own."
            yield context.finding(path, "The page has no title.", fix, near="<title|<head")


@rule("site/missing-description", Severity.WARNING, example=built_page(description=""), repair=built_page())
def missing_description(context: "PreflightContext") -> Iterator[Finding]:
    """A page has no description for search results and link previews."""
    for path, page in context.folder.indexable_pages.items():
        if not page.description:
            fix = 'Say in one sentence what it offers, in `<meta name="description">`.'
            yield context.finding(path, "The page has no description.", fix, near="<head")


def _duplicates(context: "PreflightContext", field: str, near: str) -> Iterator[Finding]:
    """Report the pages that share this field of `Page` with another page in the same language."""
    groups = defaultdict(list)
    for path, page in context.folder.indexable_pages.items():
        value = getattr(page, field)
        if value:
            groups[value.casefold(), page.language.lower()].append(path)

    fix = "Say what sets it apart. If they are one page, name one of them as canonical."
    for paths in groups.values():
        if len(paths) == 1:
            continue
        message = f"The page has the same {field} as {counted(len(paths) - 1, 'other')}."
        locations = [Location(path=path, line=1, note=f"the same {field}") for path in paths[:_MAX_RELATED_PAGES]]
        for path in paths:
            related = [location for location in locations if location.path != path]
            yield context.finding(path, message, fix, field, near=near)._replace(related=related)


_EXAMPLE_OTHER_PAGE = built_page("other.html", title="Other", description="Another.")


@rule(
    "site/duplicate-title",
    Severity.WARNING,
    example=built_page() | built_page("other.html", description="Another."),
    repair=_EXAMPLE_OTHER_PAGE,
)
def duplicate_title(context: "PreflightContext") -> Iterator[Finding]:
    """Two pages in one language have the same title."""
    return _duplicates(context, "title", "<title")


@rule(
    "site/duplicate-description",
    Severity.WARNING,
    example=built_page() | built_page("other.html", title="Other"),
    repair=_EXAMPLE_OTHER_PAGE,
)
def duplicate_description(context: "PreflightContext") -> Iterator[Finding]:
    """Two pages in one language have the same description."""
    return _duplicates(context, "description", r"<meta[^<>]*description")


@rule("site/language", example=built_page(language="english"), repair=built_page())
def language(context: "PreflightContext") -> Iterator[Finding]:
    """A page does not say which language it is in, so a screen reader must guess."""
    for path, page in context.folder.content_pages.items():
        if not _LANGUAGE_TAG.fullmatch(page.language):
            message = f"`{page.language}` is no language tag." if page.language else "The page names no language."
            yield context.finding(path, message, 'Write `<html lang="en">`, or a tag such as `pt-BR`.', near="<html")


@rule(
    "site/headings",
    Severity.WARNING,
    example=built_page(body="<h3>Prices</h3>"),
    repair=built_page(body="<h2>Prices</h2>"),
)
def headings(context: "PreflightContext") -> Iterator[Finding]:
    """A page does not have exactly one `<h1>`, or one of its headings skips a level."""
    for path, page in context.folder.content_pages.items():
        if page.main_heading_count != 1:
            message = f"The page has {page.main_heading_count or 'no'} `<h1>`."
            yield context.finding(path, message, "Give it exactly one.", near="<h1|<body")
        for skip in page.skipped_levels:
            excerpt = context.excerpt(skip.heading, _HEADING_EXCERPT_LENGTH)
            message = f"The heading `{excerpt}` goes from level {skip.previous_level} to {skip.level}."
            fix = f"Make it level {skip.previous_level + 1}."
            yield context.finding(path, message, fix, excerpt, near=f"<h{skip.level}")


_EXAMPLE_IMAGE = '<img src="https://example.org/a.png"'


@rule(
    "site/image-text",
    example=built_page(body=f"{_EXAMPLE_IMAGE}>"),
    repair=built_page(body=f'{_EXAMPLE_IMAGE} alt="A red bicycle">'),
)
def image_text(context: "PreflightContext") -> Iterator[Finding]:
    """An image has no text for those who cannot see it."""
    for path, page in context.folder.pages.items():
        for source in page.images_without_text:
            fix = 'Say in `alt` what it shows. For a decoration, write `alt=""`.'
            excerpt = context.excerpt(source, _IMAGE_EXCERPT_LENGTH)
            yield context.finding(path, f"The image `{excerpt}` has no text.", fix, source)._replace(subject=excerpt)


_EXAMPLE_JSON_LD = '<script type="application/ld+json">{}</script>'


@rule(
    "site/structured-data",
    example=built_page(body=_EXAMPLE_JSON_LD.format('{"name": "Shop",}')),
    repair=built_page(body=_EXAMPLE_JSON_LD.format('{"name": "Shop"}')),
)
def structured_data(context: "PreflightContext") -> Iterator[Finding]:
    """A block of JSON-LD does not parse, so search engines drop it."""
    for path, page in context.folder.pages.items():
        for error in page.json_ld_errors:
            message = f"Its JSON-LD does not parse: {error}."
            yield context.finding(path, message, "Write it with a JSON encoder.", near=r"ld\+json")


@rule(
    "site/local-link",
    Severity.WARNING,
    example=built_page(body='<a href="http://localhost:8000/">Demo</a>'),
    repair=built_page(),
)
def local_link(context: "PreflightContext") -> Iterator[Finding]:
    """A page links to, or loads, something on the author's own machine."""
    for path, address, target in context.folder.site.notable_links:
        if target.reach == "local":
            fix = "Use the public address. If readers are meant to run it themselves, write it as code."
            yield context.finding(path, f"`{address}` works only on one machine.", fix, address)
