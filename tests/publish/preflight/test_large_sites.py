"""Sites that are large in one dimension get their findings, or a finding that names a limit."""

import pytest


def messages(box, files, rule):
    site = {f"site/{name}": content for name, content in ({"index.html": "<html>"} | files).items()}
    findings = box.write(site).json("preflight", "site", code=1)["findings"]
    return [finding["message"] for finding in findings if finding["rule"] == rule]


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        ({"a.html": "<div>" * 20_000 + "</div>" * 20_000}, "10,000 elements"),
        ({"a/" * 150 + "b.txt": "Text."}, "100 nested folders"),
    ],
    ids=["elements", "folders"],
)
def test_deep_nesting_names_its_limit(box, files, limit):
    [message] = messages(box, files, "file/unreadable")
    assert limit in message


def test_robots_names_the_first_of_the_shortest_pages(box):
    names = [f"p{number}.html" for number in range(10, 50)]
    entries = "".join(f"<url><loc>https://example.org/{name}</loc></url>" for name in names)
    files = dict.fromkeys(names, "<html>") | {
        "sitemap.xml": f"<urlset>{entries}</urlset>",
        "robots.txt": "User-agent: *\n" * 10_000 + "Disallow: /p\n" * 1000,
    }
    assert messages(box, files, "site/robots") == ["`Disallow: /p` keeps search engines from `/p10.html`."]


def test_a_header_is_found_after_many_blank_lines(box):
    headers = "/*\n" + " \n" * 100_000 + "other\n/*\n\n  X-Robots-Tag: noindex\n"
    assert messages(box, {"_headers": headers}, "site/noindex") == ["Every page is served with `noindex`."]
