"""Sitemaps, by the sections of their protocol."""

import gzip

import pytest

from sayso.publish.preflight import sitemap_formats, sitemaps
from sayso.rules.examples import built_page

URL = "https://example.org/"
GUIDE = f"{URL}guide/"
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
PAGES = {
    **built_page(head=f'<link rel="canonical" href="{URL}">'),
    **built_page("guide/index.html", title="Guide", description="How.", head=f'<link rel="canonical" href="{GUIDE}">'),
}


def urlset(*urls, fields=""):
    return f"<urlset {NAMESPACE}>{''.join(f'<url><loc>{url}</loc>{fields}</url>' for url in urls)}</urlset>"


def index(*names):
    entries = "".join(f"<sitemap><loc>{URL}{name}</loc></sitemap>" for name in names)
    return f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>"


def text(*urls):
    return "\ufeff" + "".join(f"{url}\r\n\r\n" for url in urls)


def rss(*urls):
    items = "".join(f"<item><link>{url}</link></item>" for url in urls)
    return f'<rss version="2.0"><channel><link>{URL}no-item</link>{items}</channel></rss>'


def atom(*urls):
    entries = "".join(f'<entry><link rel="edit" href="{URL}no-page"/><link href="{url}"/></entry>' for url in urls)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


def found(box, files, url=URL):
    box.write(PAGES | {f"site/{name}": content for name, content in files.items()})
    findings = box.json("preflight", "site", "--url", url)["findings"]
    return [f"{finding['rule']}: {finding['message']}" for finding in findings]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("write", [urlset, text, rss, atom])
@pytest.mark.parametrize("pointer", [{"robots.txt": f"Sitemap: {URL}map"}, {"sitemap.xml": index("map")}])
def test_each_format_is_read_under_any_name(box, pointer, write, pack):
    content = pack(write(URL, GUIDE, f"{URL}gone").encode())
    assert found(box, pointer | {"map": content}) == [f"site/sitemap: `{URL}gone` is no address of this site."]


def test_a_feed_need_not_list_every_page(box):
    assert found(box, {"sitemap.xml": rss(URL)}) == []
    assert found(box, {"sitemap.xml": text(URL)}) == ["site/not-in-sitemap: The sitemap does not list this page."]


def test_gzip_may_have_several_members(box):
    assert found(box, {"sitemap.xml.gz": gzip.compress(text(URL).encode()) + gzip.compress(GUIDE.encode())}) == []


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (urlset(), "lists no address"),
        ("\n", "lists no address"),
        (urlset(f"{URL}?a=1&b=2"), "is not XML"),
        (f'<?xml version="1.0" encoding="unheard-of"?>{urlset(URL)}', "is not XML"),
        (f"<html><url><loc>{URL}</loc></url></html>", "starts with `<html>`"),
        (bytes(range(256)), "is not XML, nor a list"),
        (gzip.compress(urlset(URL).encode(), mtime=0)[:-4], "cannot be unpacked"),
    ],
)
def test_a_sitemap_that_no_crawler_can_use(box, content, fault):
    [finding] = found(box, {"sitemap.xml": content})
    assert finding.startswith(f"site/sitemap: The sitemap {fault}")


@pytest.mark.parametrize(
    "url", ["http://example.org/", "https://example.org:8443/", "https://www.example.org/", "//example.org/", "/?a=://"]
)
@pytest.mark.parametrize("write", [urlset, text])
def test_an_address_is_whole_with_the_protocol_host_and_port_of_the_site(box, write, url):
    findings = found(box, {"sitemap.xml": write(URL, GUIDE, url)})
    assert findings == [f"site/sitemap: `{url}` is no address of this site."]


def test_a_plain_site_may_not_list_secure_addresses(box):
    findings = found(box, {"sitemap.xml": urlset(URL)}, url="http://example.org/")
    assert f"site/sitemap: `{URL}` is no address of this site." in findings


@pytest.mark.parametrize("url", ["HTTPS://Example.org:443", f"{URL}?a=1&amp;b=%C3%A9é", f"\n  <![CDATA[{URL}]]>\n"])
def test_other_spellings_of_an_address(box, url):
    assert found(box, {"sitemap.xml": urlset(url, GUIDE)}) == []


@pytest.mark.parametrize(
    "fields",
    [
        *(f"<lastmod>{day}</lastmod>" for day in ["2024", "2024-02", "2024-02-29", "2024-02-29T23:59Z"]),
        "<lastmod> 2024-02-29T23:59:59.123-08:00 </lastmod><changefreq>never</changefreq><priority>1.0</priority>",
        '<i:image xmlns:i="https://example.org/image"><i:loc>elsewhere</i:loc></i:image>',
        '<i:loc xmlns:i="https://example.org/image">elsewhere</i:loc>',
    ],
)
def test_sound_fields(box, fields):
    assert found(box, {"sitemap.xml": urlset(URL, GUIDE, fields=fields)}) == []


@pytest.mark.parametrize(
    ("fields", "flaw"),
    [
        ("<lastmod>2023-02-29</lastmod>", "`2023-02-29` is no date"),
        ("<lastmod>2024-01-31T09:30:00</lastmod>", "is no date"),
        ("<lastmod>2024-01-31 09:30Z</lastmod>", "is no date"),
        ("<lastmod>2024-01-31T24:00Z</lastmod>", "is no date"),
        ("<lastmod/>", "has an empty `<lastmod>`"),
        ("<changefreq>Daily</changefreq>", "is no value for `<changefreq>`"),
        ("<priority>1.1</priority>", "is no value for `<priority>`"),
        ("<priority>nan</priority>", "is no value for `<priority>`"),
        ("<lastMod>2024</lastMod>", "`lastMod` is no element"),
        (f"<loc>{URL}</loc>", "repeats an element"),
    ],
)
def test_a_flaw_in_every_entry_is_one_finding(box, fields, flaw):
    [finding] = found(box, {"sitemap.xml": urlset(URL, GUIDE, fields=fields)})
    assert finding.startswith("site/sitemap-protocol") and finding.endswith("The file has 2 such faults.")
    assert flaw in finding


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        (urlset(URL, GUIDE).replace(NAMESPACE, ""), "lacks the protocol's namespace"),
        (urlset(URL, GUIDE).replace("<url>", "<url/><url>", 1), "has an entry without `<loc>`"),
        (urlset(URL, GUIDE).encode("utf-16"), "is not UTF-8"),
        (text(URL, GUIDE).encode("utf-16-le"), "is not UTF-8"),
        (f'<?xml version="1.0" encoding="ISO-8859-1"?>{urlset(URL, GUIDE)}', "is not UTF-8"),
        (urlset(f"{URL}?a b", GUIDE), "has a character that no URL may have"),
        (text(f"{URL}?100%", GUIDE), "has a character that no URL may have"),
        (text(f"{URL}?".ljust(2048, "a"), f"{GUIDE}?".ljust(2047, "a")), "has 2,048 characters or more"),
        (f'\n<?xml version="1.0"?>{urlset(URL, GUIDE)}', "has white space before its XML declaration"),
    ],
    ids=range(9),
)
def test_a_flaw_in_the_file(box, content, flaw):
    [finding] = found(box, {"sitemap.xml": content})
    assert finding.startswith("site/sitemap-protocol") and finding.endswith(f"{flaw}.")


def test_a_sitemap_speaks_for_its_own_folder_unless_robots_txt_names_it(box):
    files = {"sitemap.xml": index("guide/map.xml"), "guide/map.xml": urlset(URL, GUIDE)}
    assert found(box, files) == [f"site/sitemap-protocol: `{URL}` is not below the sitemap's own folder."]
    assert found(box, files | {"robots.txt": f"Sitemap: {URL}sitemap.xml"}) == []


def test_an_index_lists_no_index_and_a_loop_of_them_ends(box):
    files = {"sitemap.xml": index("a.xml"), "a.xml": index("sitemap.xml", "b.xml"), "b.xml": urlset(URL, GUIDE)}
    assert found(box, files) == ["site/sitemap-protocol: The sitemap is an index that another index lists."]


def test_the_number_of_addresses_is_limited(box, monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_ENTRIES", 2)
    assert found(box, {"sitemap.xml": urlset(URL, GUIDE)}) == []
    [finding] = found(box, {"sitemap.xml": urlset(URL, GUIDE, URL)})
    assert "lists 3 addresses, which is over the limit" in finding


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_is_limited_once_unpacked(box, monkeypatch, pack):
    monkeypatch.setattr(sitemap_formats, "MAX_BYTES", 1000)
    content = urlset(URL, GUIDE).encode()
    assert found(box, {"sitemap.xml": pack(content.ljust(1000))}) == []
    [finding] = found(box, {"sitemap.xml": pack(content.ljust(1001))})
    assert "is over the limit of 50 MB" in finding
