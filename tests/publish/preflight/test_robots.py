"""robots.txt, by the sections of RFC 9309."""

import pytest

from sayso.publish.preflight.robots import Robots
from sayso.rules.examples import built_page

URL = "https://example.org/"


def is_barred(text, address):
    return Robots(text.encode()).rule_against(address) is not None


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        ("", False),
        ("Disallow: /", False),
        ("User-agent: other\nDisallow: /", False),
        ("User-agent: Googlebot-Image\nDisallow: /", False),
        ("User-agent: *bot\nDisallow: /", False),
        ("User-agent: GOOGLEBOT/2.1\nDisallow: /", True),
        ("User-agent: *\nAllow: /\nUser-agent: bingbot\nDisallow: /", True),
        ("User-agent: *\n\n# Both\nUser-agent: other\nDisallow: /", True),
        ("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", False),
        ("User-agent: *\nSitemap: x\nCrawl-delay: 1\nUser-agent: other\nDisallow: /", True),
        ("User-agent: *\nDisallow\nUser-agent: other\nDisallow: /", True),
        ("User-agent: *\nDisallow: /\nUser-agent: other\nAllow: /b\nUser-agent: *\nAllow: /a", False),
        ("User-agent: *\nAllow: /a\nUser-agent: googlebot\nDisallow: /", True),
        ("\ufeff \tuser-AGENT\t: * # all\r\tDISALLOW :/a# this\r\n", True),
        ("User-agent: *\n# One line\u2028Disallow: /\n# Another\x0cDisallow: /", False),
    ],
)
def test_lines_and_groups(text, barred):
    assert is_barred(text, "/a") is barred


@pytest.mark.parametrize(
    ("pattern", "address", "matches"),
    [
        ("/a", "/ab/c", True),
        ("/a", "/A", False),
        ("/a", "/b/a", False),
        ("a", "/a", False),
        ("/", "/robots.txt", False),
        ("/a$", "/a", True),
        ("/a$", "/a?b", False),
        ("/a$b", "/a$b", True),
        ("*.gif$", "/a/b.gif", True),
        ("/a*a$", "/a", False),
        ("/*b**c", "/abc", True),
        ("/*?", "/a?b", True),
        ("/*?", "/a%3Fb", False),
        ("/*?*=/b", "/a?next=/b", True),
        ("/a?to=https://b.org", "/a?to=https%3A%2F%2Fb.org", True),
        ("/é", "/%C3%A9", True),
        ("/%c3%a9", "/é", True),
        ("/%61", "/a", True),
        ("/a", "/%61", True),
        ("/a%2Fb", "/a/b", False),
        ("/a%2Ab", "/a*b", True),
        ("/a%2Ab", "/axb", False),
        ("/a%24", "/a$", True),
        ("/a%24", "/a", False),
        ("/a%23b", "/a%23b", True),
        ("/%E9", "/%E8", False),
    ],
)
def test_patterns(pattern, address, matches):
    assert is_barred(f"User-agent: *\nDisallow: {pattern}", address) is matches


@pytest.mark.parametrize(
    ("allow", "disallow", "barred"),
    [
        ("/", "/a", True),
        ("/ab", "/a", False),
        ("/a", "/a", False),
        ("/ab", "/%61", False),
        ("/%61", "/ab", True),
        ("/abé", "/ab%C3%A9", False),
    ],
)
def test_the_longest_match_decides_in_any_order(allow, disallow, barred):
    assert is_barred(f"User-agent: *\nAllow: {allow}\nDisallow: {disallow}", "/abé") is barred
    assert is_barred(f"User-agent: *\nDisallow: {disallow}\nAllow: {allow}", "/abé") is barred


def found(box, robots, *, url=URL, listed="", name="robots.txt"):
    home = built_page(head=f'<link rel="canonical" href="{url}">')
    box.write(home | {f"site/{name}": robots, "site/sitemap.txt": f"{url}{listed}\n"})
    return [(finding["rule"], finding["line"]) for finding in box.json("preflight", "site", "--url", url)["findings"]]


@pytest.mark.parametrize(
    ("robots", "findings"),
    [
        (f"User-agent: *\nCrawl-delay: 1\nDisallow: /drafts/\nSitemap: {URL}sitemap.txt?v=2", []),
        (f"Sitemap: {URL}sitemap.txt\nSitemap: https://other.example/more.xml", []),
        ("User-agent: *\rDisallow: /", [("site/robots", 2)]),
        (f"Sitemap: {URL}gone.xml", [("site/robots", 1)]),
        ("Sitemap: /sitemap.txt", [("site/robots", 1)]),
        ("Sitemap: https://staging.example.org/sitemap.txt", [("site/robots", 1)]),
        ("Disallow: /drafts/", [("site/robots-ignored", 1)]),
        ("User-agent: *\nDisallow /drafts/", [("site/robots-ignored", 2)]),
        (f"User-agent: *\nDisallow: {URL}drafts/", [("site/robots-ignored", 2)]),
        ("User-agent: *\nDisallow: /é".encode("latin-1"), [("site/robots-ignored", 2)]),
        ("User-agent: *\nDisallow: /".encode("utf-16"), [("site/robots-ignored", 1)]),
        pytest.param(("#" * 1023 + "\n") * 500, [], id="500 KiB"),
        pytest.param(("#" * 1023 + "\n") * 501, [("site/robots-ignored", 501)], id="501 KiB"),
    ],
)
def test_findings(box, robots, findings):
    assert found(box, robots) == findings


def test_an_address_is_matched_as_the_sitemap_spells_it(box):
    assert found(box, "User-agent: *\nDisallow: /*?", listed="?page=1") == [("site/robots", 2)]
    assert found(box, "User-agent: *\nDisallow: /*.html$", listed="index.html") == [("site/robots", 2)]
    assert found(box, "User-agent: *\nDisallow: /*.html$") == []


def test_only_the_file_at_the_top_of_the_host_counts(box):
    assert found(box, "User-agent: *\nDisallow: /", url=f"{URL}manual/") == [("site/robots-ignored", 2)]
    assert found(box, f"User-agent: *\nDisallow:\nSitemap: {URL}gone.xml", url=f"{URL}manual/") == []


def test_the_name_is_in_lower_case(box):
    assert found(box, "User-agent: *\nDisallow: /", name="Robots.txt") == [("site/robots-ignored", 1)]
