"""Canonical addresses, `noindex`, the sitemap and robots.txt, against each other. Only `sayso preflight` runs these."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Severity
from sayso.rules.catalogue import rule
from sayso.rules.examples import built

if TYPE_CHECKING:
    from sayso.publish.preflight.context import Inspection

_NOINDEX = '<meta name="robots" content="noindex">'
_CANONICAL = r"<link[^<>]*canonical"


def _canonical(url: str = "https://example.org/") -> dict[str, str]:
    return built(head=f'<link rel="canonical" href="{url}">')


def _sitemap(*paths: str) -> dict[str, str]:
    entries = "".join(f"<url><loc>https://example.org/{path}</loc></url>\n" for path in paths)
    return {"site/sitemap.xml": f"<urlset>\n{entries}</urlset>\n"}


def _about(head: str = "") -> dict[str, str]:
    head += '<link rel="canonical" href="https://example.org/about.html">'
    return built("about.html", title="About", description="Who we are.", head=head)


@rule("site/canonical", example=_canonical("http://localhost:8000/"), repair=_canonical())
def canonical(inspection: "Inspection") -> Iterator[Finding]:
    """A page's canonical address is not one whole, public address of that page, or of a copy of it."""
    for path, page in inspection.outgoing.proper.items():
        if page.canonicals and (fault := _canonical_fault(inspection, path)):
            fix = "Set the site's public address in its generator, and let each page name itself."
            yield inspection.finding(path, f"Its canonical address {fault}.", fix, page.canonicals[0], near=_CANONICAL)


def _canonical_fault(inspection: "Inspection", path: str) -> str | None:
    from sayso.publish.preflight.addresses import is_local

    site, pages = inspection.outgoing.site, inspection.outgoing.pages
    url, *others = dict.fromkeys(pages[path].canonicals)
    target = site.follow(path, url)
    if others:
        return "is given more than once"
    if not re.match(r"https?://", url) or is_local(url):
        return f"`{url}` is not a whole, public address"
    if target.reach == "missing":
        return f"`{url}` reaches no file"
    if target.reach != "file" or (site.url.startswith("https:") and url.startswith("http:")):
        return f"`{url}` is not on this site" + f", {site.url}" * bool(site.url)
    if target.path != path and (other := pages.get(target.path)):
        if other.noindex or other.redirect or site.canonical_file(target.path) not in (target.path, None):
            return f"`{url}` is a page that is not itself indexed"
        if other.title != pages[path].title:
            return f"`{url}` is a page with another title, so this one will not be found"
    return None


@rule("site/missing-canonical", Severity.WARNING, example=built() | _about(), repair=_canonical())
def missing_canonical(inspection: "Inspection") -> Iterator[Finding]:
    """A page has no canonical address, although the site's address is known."""
    for path, page in inspection.outgoing.searchable.items() if "//" in inspection.outgoing.site.url else ():
        if not page.canonicals:
            fix = 'Add `<link rel="canonical">` with its public address.'
            yield inspection.finding(path, "The page has no canonical address.", fix, near="<head")


@rule("site/noindex", example=built(head=_NOINDEX), repair=built())
def noindex(inspection: "Inspection") -> Iterator[Finding]:
    """A page has a `noindex` that nothing says is meant, or `_headers` gives one to the whole site.

    It is meant on an error page, a redirect, a page that the sitemap leaves out, and one under `preflight.noindex`.
    """
    for path, page in inspection.outgoing.proper.items():
        is_meant = inspection.meant_to_hide.match(path) or (bool(inspection.in_sitemap) and path != "index.html")
        if page.noindex and (path in inspection.in_sitemap or not is_meant):
            fix = "Remove `noindex`. If it is meant, list the page under `preflight.noindex`, and in no sitemap."
            yield inspection.finding(
                path, "The page asks search engines to drop it.", fix, near="<meta[^<>]*(?:noindex|none)"
            )
    if re.search(r"(?im)^/\*\s*\n(?:[ \t].*\n)*?[ \t]+x-robots-tag:.*noindex", inspection.outgoing.text("_headers")):
        yield inspection.finding(
            "_headers", "Every page is served with `noindex`.", "Remove the header.", near="x-robots-tag"
        )


@rule("site/sitemap", example=_canonical() | _sitemap("", "gone.html"), repair=_sitemap(""))
def sitemap(inspection: "Inspection") -> Iterator[Finding]:
    """A sitemap does not parse or is empty, or it lists what is no canonical page of this site."""
    outgoing, fix = inspection.outgoing, "Set the site's public address in its generator, and build it afresh."
    for path, fault in outgoing.sitemaps.faults.items():
        yield inspection.finding(path, f"The sitemap {fault}.", fix)
    nested = [(file, url, outgoing.site.follow(file, url)) for file, url in outgoing.sitemaps.nested]
    for file, url, (reach, path, _) in inspection.listed + nested:
        page = outgoing.pages.get(path)
        is_insecure = outgoing.site.url.startswith("https:") and url.startswith("http:")
        if reach != "file" or "://" not in url or is_insecure:
            yield inspection.finding(file, f"`{url}` is no address of this site.", fix, url)
        elif (
            page
            and page.is_whole
            and path not in outgoing.searchable
            and not (page.noindex and path in outgoing.proper)
        ):
            message = f"`{url}` is a redirect, a page for errors or search results, or a copy of another."
            yield inspection.finding(file, message, "List only canonical pages.", url)


@rule(
    "site/not-in-sitemap",
    Severity.WARNING,
    example=_canonical() | _about() | _sitemap(""),
    repair=_sitemap("", "about.html"),
)
def not_in_sitemap(inspection: "Inspection") -> Iterator[Finding]:
    """The site has a sitemap, and a page that may be indexed is not in it."""
    outgoing = inspection.outgoing
    for path in outgoing.searchable if inspection.in_sitemap else ():
        is_hidden = inspection.meant_to_hide.match(path) or outgoing.robots.barring(outgoing.site.path_of(path))
        if path not in inspection.in_sitemap and not is_hidden:
            fix = "Add it, or if it is left over from an earlier build, remove it."
            yield inspection.finding(path, "The sitemap does not list this page.", fix)


@rule(
    "site/robots",
    example=built() | {"site/robots.txt": "User-agent: *\nDisallow: /\n"},
    repair={"site/robots.txt": "User-agent: *\nDisallow:\n"},
)
def robots(inspection: "Inspection") -> Iterator[Finding]:
    """robots.txt bars the home page or a page of the sitemap, or it names a sitemap that is not there."""
    outgoing, site, barred = inspection.outgoing, inspection.outgoing.site, set()
    for path in sorted((inspection.in_sitemap | {"index.html"}) & outgoing.pages.keys(), key=len):
        if (found := outgoing.robots.barring(site.path_of(path))) and found not in barred:
            barred.add(found)
            message = f"`Disallow: {found.value}` keeps search engines from `{site.path_of(path)}`."
            yield Finding(
                "robots.txt",
                found.line,
                1,
                message,
                "Remove the rule, or take those pages out of the sitemap.",
                found.value,
            )
    named = [(line, url, site.follow("robots.txt", url).reach) for line, url, _ in outgoing.robots.sitemaps]
    # Another host's sitemap may be named beside the site's own, but not in its place.
    is_elsewhere = "//" in site.url and outgoing.sitemaps.files and all(reach == "external" for *_, reach in named)
    for line, url, reach in named:
        if "://" not in url or reach in ("missing", "local") or is_elsewhere:
            message = f"`{url}` reaches no sitemap of this site."
            yield Finding("robots.txt", line, 1, message, "Give its whole, public address.", url)
