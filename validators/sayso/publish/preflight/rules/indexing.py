"""The rules that compare canonical addresses, `noindex` and the sitemap with each other.

Every command that lists the rules imports this module, so it leaves the rest of preflight unloaded until a rule runs.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Severity
from sayso.rules.catalogue import rule
from sayso.rules.examples import built_page

if TYPE_CHECKING:
    from sayso.publish.preflight.context import PreflightContext
    from sayso.publish.preflight.folder import OutgoingFolder

_HOME_PAGE = "index.html"
_HEADERS_FILE = "_headers"
_CANONICAL_TAG = r"<link[^<>]*canonical"
_NOINDEX_TAG = r"<meta[^<>]*(?:noindex|none)"
_NOINDEX_FOR_EVERY_PATH = r"""(?imx)
    ^/\*(?>\s*\n)                 # the block for `/*`
    (?:[ \t].*\n)*?               # its other headers
    [ \t]+x-robots-tag:.*noindex
"""


def _example_home(canonical_url: str = "https://example.org/") -> dict[str, str]:
    return built_page(head=f'<link rel="canonical" href="{canonical_url}">')


def _example_about() -> dict[str, str]:
    head = '<link rel="canonical" href="https://example.org/about.html">'
    return built_page("about.html", title="About", description="Who we are.", head=head)


def _example_sitemap(*paths: str) -> dict[str, str]:
    entries = "".join(f"<url><loc>https://example.org/{path}</loc></url>\n" for path in paths)
    root = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return {"site/sitemap.xml": f"{root}\n{entries}</urlset>\n"}


@rule("site/canonical", example=_example_home("http://localhost:8000/"), repair=_example_home())
def canonical(context: "PreflightContext") -> Iterator[Finding]:
    """A page's canonical address is wrong.

    A page may give only one. It must be a whole, public address, and lead to the page itself or to a copy of it.
    """
    fix = "Set the site's public address in its generator, and let each page name itself."
    for path, page in context.folder.content_pages.items():
        if not page.canonicals:
            continue
        fault = _canonical_fault(context.folder, path)
        if fault:
            yield context.finding(path, f"Its canonical address {fault}.", fix, page.canonicals[0], near=_CANONICAL_TAG)


def _canonical_fault(folder: "OutgoingFolder", path: str) -> str | None:
    """Return what is wrong with a page's canonical address, in words that complete "Its canonical address ..."."""
    from sayso.publish.preflight.urls import is_local

    site = folder.site
    page = folder.pages[path]
    if len(set(page.canonicals)) > 1:
        return "is given more than once"
    url = page.canonicals[0]
    if not url.startswith(("http://", "https://")) or is_local(url):
        return f"`{url}` is not a whole, public address"

    target = site.follow(path, url)
    if target.reach == "missing":
        return f"`{url}` reaches no file"
    if target.reach != "file" or site.is_insecure(url):
        if site.url:
            return f"`{url}` is not on this site, {site.url}"
        return f"`{url}` is not on this site"

    named_page = folder.pages.get(target.path)
    if target.path == path or not named_page:
        return None
    if named_page.noindex or named_page.redirect or site.canonical_file(target.path) != target.path:
        return f"`{url}` is a page that is not itself indexed"
    if named_page.title != page.title:
        return f"`{url}` is a page with another title, so this one will not be found"
    return None


@rule("site/missing-canonical", Severity.WARNING, example=built_page() | _example_about(), repair=_example_home())
def missing_canonical(context: "PreflightContext") -> Iterator[Finding]:
    """A page has no canonical address, although the site's address is known."""
    if not context.folder.site.has_known_host:
        return
    fix = 'Add `<link rel="canonical">` with its public address.'
    for path, page in context.folder.indexable_pages.items():
        if not page.canonicals:
            yield context.finding(path, "The page has no canonical address.", fix, near="<head")


@rule("site/noindex", example=built_page(head='<meta name="robots" content="noindex">'), repair=built_page())
def noindex(context: "PreflightContext") -> Iterator[Finding]:
    """A page has a `noindex` that looks like a mistake, or the file `_headers` sets `noindex` for the whole site.

    A `noindex` counts as intended on an error page, on a redirect, on a page that the sitemap leaves out,
    and on a page that is listed under `preflight.noindex`.
    """
    fix = "Remove `noindex`. If it is meant, list the page under `preflight.noindex`, and in no sitemap."
    for path, page in context.folder.content_pages.items():
        if page.noindex and not _is_noindex_intended(context, path):
            yield context.finding(path, "The page asks search engines to drop it.", fix, near=_NOINDEX_TAG)
    if re.search(_NOINDEX_FOR_EVERY_PATH, context.folder.read_text(_HEADERS_FILE)):
        message = "Every page is served with `noindex`."
        yield context.finding(_HEADERS_FILE, message, "Remove the header.", near="x-robots-tag")


def _is_noindex_intended(context: "PreflightContext", path: str) -> bool:
    if path in context.files_in_sitemap:
        return False
    if context.intended_noindex.match(path):
        return True
    return context.folder.sitemaps.lists_whole_site and path != _HOME_PAGE


@rule("site/sitemap", example=_example_home() | _example_sitemap("", "gone.html"), repair=_example_sitemap(""))
def sitemap(context: "PreflightContext") -> Iterator[Finding]:
    """A sitemap does not parse, is empty or too large, or lists an address that is not a canonical page of this site.

    A sitemap may be XML, an index, plain text, RSS or Atom, and each may be packed with gzip.
    It may have 50,000 addresses and 50 MB. Each address must be whole, with the site's own protocol, host and port.
    """
    from sayso.publish.preflight.urls import is_whole_url

    folder = context.folder
    fix = "Set the site's public address in its generator, and build it afresh."
    for path, fault in folder.sitemaps.faults.items():
        yield context.finding(path, f"The sitemap {fault}.", fix)
    for source, url, target in context.sitemap_links + context.follow_entries(folder.sitemaps.nested):
        if target.reach != "file" or not is_whole_url(url) or folder.site.has_other_protocol(url):
            yield context.finding(source, f"`{url}` is no address of this site.", fix, url)
        elif _is_unfit_for_sitemap(folder, target.path):
            message = f"`{url}` is a redirect, a page for errors or search results, or a copy of another."
            yield context.finding(source, message, "List only canonical pages.", url)


def _is_unfit_for_sitemap(folder: "OutgoingFolder", path: str) -> bool:
    page = folder.pages.get(path)
    if not page or not page.is_whole_document:
        return False
    if page.noindex and path in folder.content_pages:  # `site/noindex` reports it
        return False
    return path not in folder.indexable_pages


@rule(
    "site/not-in-sitemap",
    Severity.WARNING,
    example=_example_home() | _example_about() | _example_sitemap(""),
    repair=_example_sitemap("", "about.html"),
)
def not_in_sitemap(context: "PreflightContext") -> Iterator[Finding]:
    """The site has a sitemap, and a page that may be indexed is not in it."""
    folder = context.folder
    if not folder.sitemaps.lists_whole_site:
        return
    fix = "Add it, or if it is left over from an earlier build, remove it."
    for path in folder.indexable_pages:
        if path in context.files_in_sitemap or context.intended_noindex.match(path):
            continue
        if not folder.rule_against(folder.site.encoded_path_of(path)):
            yield context.finding(path, "The sitemap does not list this page.", fix)
