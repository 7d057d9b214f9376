"""The rules that hold robots.txt to RFC 9309, and sitemaps to the letter of their protocol.

Every command that lists the rules imports this module, so it leaves the rest of preflight unloaded until a rule runs.
"""

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sayso.base.findings import Finding, Severity
from sayso.rules.catalogue import rule
from sayso.rules.examples import built_page

if TYPE_CHECKING:
    from sayso.publish.preflight.context import PreflightContext
    from sayso.publish.preflight.folder import OutgoingFolder
    from sayso.publish.preflight.sitemap_flaws import SitemapFlaw

_HOME_PAGE = "index.html"
_ROBOTS_FILE = "robots.txt"
_LONGEST_QUOTE = 200


def _example_sitemap(lastmod: str) -> dict[str, str]:
    root = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    entry = f"<url><loc>https://example.org/</loc><lastmod>{lastmod}</lastmod></url>"
    return {"site/sitemap.xml": f"{root}\n{entry}\n</urlset>\n"}


def _in_robots(line: int, message: str, fix: str, subject: str = "") -> Finding:
    return Finding(path=_ROBOTS_FILE, line=line, column=1, message=message, fix=fix, subject=subject)


@rule(
    "site/robots",
    example=built_page() | {"site/robots.txt": "User-agent: *\nDisallow: /\n"},
    repair={"site/robots.txt": "User-agent: *\nDisallow:\n"},
)
def robots(context: "PreflightContext") -> Iterator[Finding]:
    """robots.txt keeps search engines from the home page or from a page in the sitemap, or names a missing sitemap.

    The rules for `*`, Googlebot and Bingbot count. A robots.txt counts only in a site that is served at `/`.
    """
    if context.folder.is_top_of_host:
        yield from _disallowed_pages(context)
        yield from _unreachable_sitemaps(context.folder)


def _disallowed_pages(context: "PreflightContext") -> Iterator[Finding]:
    """Report each harmful `Disallow` once, with the shortest address that it affects."""
    from sayso.publish.preflight.urls import path_and_query

    folder = context.folder
    # A crawler asks for the address as the sitemap spells it.
    wanted = {path_and_query(url) for _, url, target in context.sitemap_links if target.reach == "file"}
    if _HOME_PAGE in folder.pages:
        wanted.add("/")
    reported = set()
    for address in sorted(wanted, key=lambda address: (len(address), address)):
        disallow = folder.rule_against(address)
        if not disallow or disallow in reported:
            continue
        reported.add(disallow)
        pattern = disallow.pattern.written
        message = f"`Disallow: {pattern}` keeps search engines from `{unquote(address)}`."
        yield _in_robots(disallow.line, message, "Remove the rule, or take those pages out of the sitemap.", pattern)


def _unreachable_sitemaps(folder: "OutgoingFolder") -> Iterator[Finding]:
    from sayso.publish.preflight.urls import is_whole_url

    reach_of = {url: folder.site.follow(_ROBOTS_FILE, url).reach for _, url in folder.robots.sitemaps}
    # Another host's sitemap may be named beside the site's own, but not in its place.
    are_all_external = all(reach == "external" for reach in reach_of.values())
    omits_own_sitemap = are_all_external and folder.site.has_known_host and bool(folder.sitemaps.files)
    for line, url in folder.robots.sitemaps:
        if not is_whole_url(url) or reach_of[url] in ("missing", "local") or omits_own_sitemap:
            yield _in_robots(line, f"`{url}` reaches no sitemap of this site.", "Give its whole, public address.", url)


@rule(
    "site/robots-ignored",
    Severity.WARNING,
    example=built_page() | {"site/robots.txt": "Disallow: /drafts/\n"},
    repair={"site/robots.txt": "User-agent: *\nDisallow: /drafts/\n"},
)
def robots_ignored(context: "PreflightContext") -> Iterator[Finding]:
    """Crawlers may pass over robots.txt, or over a line of it.

    The file must be at the top of the host, be named in lower case, be UTF-8, and have at most 500 KiB.
    A rule needs a `User-agent` above it, a colon, and a path.
    """
    folder = context.folder
    if not folder.is_top_of_host:
        disallow = folder.robots.first_disallow
        if disallow:
            message = f"No crawler obeys this file, since it is served under `{folder.site.prefix}`."
            yield _in_robots(disallow.line, message, "Move its rules to the robots.txt at the top of the host.")
        return
    for flaw in folder.robots.flaws:
        yield _in_robots(flaw.line, flaw.message, flaw.fix)
    if _ROBOTS_FILE not in folder.files:
        for path in folder.checked_files:
            if path.lower() == _ROBOTS_FILE:
                yield context.finding(path, "Crawlers ask only for `robots.txt`.", "Name the file in lower case.")


@rule(
    "site/sitemap-protocol",
    Severity.WARNING,
    example=built_page(head='<link rel="canonical" href="https://example.org/">') | _example_sitemap("31/01/2025"),
    repair=_example_sitemap("2025-01-31"),
)
def sitemap_protocol(context: "PreflightContext") -> Iterator[Finding]:
    """A sitemap departs from the protocol, so a search engine may drop an entry or the whole file.

    This covers its encoding, namespace and elements, the length and escaping of addresses, and the values of
    `lastmod`, `changefreq` and `priority`. A sitemap may list only what lies below its own folder, unless robots.txt
    names it or its index. Each kind of fault is reported once for a file.
    """
    by_kind: dict[tuple[str, str], list[SitemapFlaw]] = {}
    for path, flaw in _sitemap_flaws(context):
        by_kind.setdefault((path, flaw.problem), []).append(flaw)
    for (path, problem), flaws in by_kind.items():
        first = flaws[0]
        culprit = f"`{context.excerpt(first.value, _LONGEST_QUOTE)}`" if first.value else "The sitemap"
        message = f"{culprit} {problem}."
        if len(flaws) > 1:
            message += f" The file has {len(flaws):,} such faults."
        yield context.finding(path, message, first.fix, first.value)


def _sitemap_flaws(context: "PreflightContext") -> Iterator[tuple[str, "SitemapFlaw"]]:
    from sayso.publish.preflight.sitemap_flaws import SitemapFlaw

    folder = context.folder
    for path, flaws in folder.sitemaps.flaws.items():
        for flaw in flaws:
            yield path, flaw
    # By naming a sitemap, the host's robots.txt lets it speak for the whole host.
    if folder.is_top_of_host and folder.sitemaps.are_named_by_robots:
        return
    fix = "Move the sitemap to the top of the site, or name it in the robots.txt at the top of the host."
    for path, url, target in context.sitemap_links:
        own_folder = posixpath.dirname(path)
        if own_folder and target.reach == "file" and not target.path.startswith(f"{own_folder}/"):
            yield path, SitemapFlaw(problem="is not below the sitemap's own folder", fix=fix, value=url)
