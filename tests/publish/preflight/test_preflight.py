"""A sound site under a sub-path, and one fault planted at a time."""

import gzip
import os
import time

import pytest

from sayso.rules.examples import built_page

URL = "https://example.org/shop/"
TOKEN = "ghp" + "_" + "a1B2c3D4e5" * 4
SOUND_LINKS = """
<a href="guide/#prix-%C3%A9">a</a> <a href="/shop/guide">b</a> <a href=" guide/index.html?q=1#old ">c</a>
<a href="#">d</a> <a href="#top">e</a> <a href="#:~:text=Shop">f</a> <a href="mailto:a@example.org">g</a>
<a href="/">h</a> <a href="/blog/">i</a> <a href="//cdn.example.org/x">j</a> <a href="a%20b.txt">k</a>
<a href="http://[x">l</a> <div role="navigation"><div><h1>Logo</h1><h3>Menu</h3></div></div>
<dialog><h5>Search</h5></dialog>
<img alt="" src="a b.txt" srcset="a%20b.txt 1x, /shop/a%20b.txt 2x"> <!-- <a href="gone"> -->
<script>"<a href='gone'>"</script> <code>&lt;a href="gone"&gt;</code> <svg><title>Icon</title></svg>"""


def page(name, address, title, head="", body=""):
    head += f'<link rel="canonical" href="{URL}{address}">'
    return built_page(name, title=title, description=f"All about {title}.", head=head, body=body)


def sitemap(*paths):
    entries = "".join(f"<url><loc>{URL}{path}</loc></url>\n" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>'


SOUND = {
    **page("index.html", "", "Home", body=SOUND_LINKS),
    **page("guide/index.html", "guide/", "Guide", body='<h2 id="prix-é">P</h2><a name="old" href="../">up</a>'),
    **page("print.html", "guide/", "Guide"),
    **page("thanks.html", "thanks.html", "Thanks", head='<meta name="robots" content="noindex">'),
    "site/404.html": '<html><meta name="robots" content="noindex"><a href="/shop/">Home</a>',
    "site/old.html": '<html><meta http-equiv="refresh" content="0; url=guide/">',
    "site/google1234.html": "google-site-verification: google1234.html",
    "site/search.html": '<html><meta name="robots" content="noindex"><div id="search-results"></div>',
    "site/a b.txt": "x",
    "site/sitemap.xml": sitemap("", "guide/"),
    "site/robots.txt": f"Sitemap: {URL}sitemap.xml",
}
HOME, GUIDE = "site/index.html", "site/guide/index.html"


def found(box, *args):
    return sorted({(one["path"], one["rule"]) for one in box.json("preflight", "site", *args)["findings"]})


@pytest.mark.parametrize("args", [(), ("--url", URL), ("--url", URL.rstrip("/"))])
def test_a_sound_site(box, args):
    report = box.write(SOUND).json("preflight", "site", "--strict", *args, code=0)
    assert report["unchecked"] == {"external": 3, "outside-site": 2}


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (HOME, 'href="/shop/guide"', 'href="/guide"', "link/missing-file"),
        (HOME, 'href="/shop/guide"', 'href="Guide/"', "link/missing-file"),
        (HOME, 'href="/shop/guide"', f'href="{URL}gone/"', "link/missing-file"),
        (HOME, "/shop/a%20b.txt 2x", "gone.png 2x", "link/missing-file"),
        (GUIDE, 'href="../"', 'href="guide/"', "link/missing-file"),
        (HOME, "#old", "#Old", "link/missing-anchor"),
        (HOME, "<title>Home</title>", "", "site/missing-title"),
        (HOME, ' lang="en"', "", "site/language"),
        (HOME, "<h1>", "<h1>Two</h1><h1>", "site/headings"),
        (HOME, "<dialog>", "<h4>Deep</h4><dialog>", "site/headings"),
        (HOME, "<h1>", f'<meta property="og:image" content="{URL}gone.png"><h1>', "link/missing-file"),
        (HOME, 'href="/shop/guide"', 'href="{{ url }}"', "link/missing-file"),
        (HOME, 'href="/shop/guide"', 'href="D:\\a.pdf"', "site/local-link"),
        ("site/sitemap.xml", f"{URL}guide", "http://example.org/shop/guide", "site/sitemap"),
        (HOME, 'alt="" ', "", "site/image-text"),
        (HOME, "<h1>", '<META NAME=Robots CONTENT="NOINDEX, follow"><h1>', "site/noindex"),
        ("site/print.html", f"{URL}guide/", URL, "site/canonical"),
        ("site/print.html", f"{URL}guide/", "https://staging.example.org/shop/guide/", "site/canonical"),
        ("site/print.html", f"{URL}guide/", "guide/", "site/canonical"),
        ("site/old.html", "guide/", "gone/", "link/missing-file"),
        ("site/sitemap.xml", "</urlset>", f"<url><loc>{URL}old.html</loc></url></urlset>", "site/sitemap"),
        ("site/sitemap.xml", "</urlset>", f"<url><loc>{URL}print.html</loc></url></urlset>", "site/sitemap"),
    ],
)
def test_a_planted_fault(box, path, old, new, rule):
    assert old in SOUND[path]
    faults = found(box.write(SOUND | {path: SOUND[path].replace(old, new)}))
    assert (path, rule) in faults and {other for _, other in faults} <= {
        rule,
        *["site/duplicate-title", "site/duplicate-description", "site/not-in-sitemap"] * ("print" in path),
    }


def test_a_finding_has_its_place(box):
    [finding] = box.write(built_page(body='<p>gone</p>\n <a href="gone">x</a>')).json("preflight", "site", code=1)[
        "findings"
    ]
    assert (finding["line"], finding["column"]) == (6, 11)


def test_the_sub_path_shows_in_links_alone(box):
    box.write(built_page(body='<a href="/v2/a.txt">a</a><a href="/v2/gone.txt">b</a>') | {"site/a.txt": "a"})
    assert [one["subject"] for one in box.json("preflight", "site")["findings"]] == ["/v2/gone.txt"]


def test_an_index_of_compressed_sitemaps(box):
    index = sitemap("1.xml.gz").replace("urlset", "sitemapindex").replace("url>", "sitemap>")
    box.write(SOUND | {"site/sitemap.xml": index, "site/1.xml.gz": gzip.compress(sitemap("").encode())})
    assert found(box) == [(GUIDE, "site/not-in-sitemap")]
    assert ("site/1.xml.gz", "site/sitemap") in found(box.write({"site/1.xml.gz": b"no"}))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252", "shift_jis"])
def test_other_encodings(box, encoding):
    word = "価格" if encoding == "shift_jis" else "é"
    [(path, text)] = built_page(head=f"<meta charset={encoding}>", body=f'<a href="{word}.txt">{TOKEN}</a>').items()
    box.write({path: text.replace("\n", "\r\n").encode(encoding), f"site/{word}.txt": "x"})
    assert found(box) == [(path, "leak/secret")]


def test_what_is_no_page_costs_a_finding(box):
    box.write(
        built_page()
        | {"site/a.html": bytes(range(7)) * 99, "site/b.html": "<div" * 9999, "site/c.png": bytes(range(256))}
    )
    box.write({"site/out": "-> ../secret", "secret": TOKEN, "site/loop": "-> ."})
    os.mkfifo(box.root / "site/pipe")
    assert found(box) == [
        ("site/a.html", "file/unreadable"),
        ("site/out", "leak/private-file"),
        ("site/pipe", "file/unreadable"),
    ]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("-----BEGIN OPENSSH " + "PRIVATE KEY-----", "secret"),
        ("AKIA" + "Q3ZRT7PLMN2VXY5B", "secret"),
        ('DB_PASSWORD="' + 'k8Rt2mZq7Lp4Vx"', "secret"),
        ('"file": "C:\\\\Users\\\\kim\\\\a.ts"', "home-path"),
        ("file:///Users/kim/a.png", "home-path"),
        ("at /home/kim/app.py", "home-path"),
        ("ask db01.internal.", "internal-host"),
        ("https://jira.corp.acme.com/x", "internal-host"),
        ("nas.local:5000", "internal-host"),
        ("host=10.2.3.4", "internal-host"),
        ("http://192.168.1.20/", "internal-host"),
        ("PROJECT\nBLUE-bird", "term"),
        *[(text, "term") for text in ("myProjectBlueBird2", "a\\nproject_blue_bird", "?q=%20project+bluebird")],
        *[(text, "term") for text in ("M\\u00fcller", "M&uuml;ller", "Mu\u0308ller", "M%C3%9CLLER")],
        *[
            (form.format("k8Rt2mZq7Lp4Vx"), "secret")
            for form in ("DB_PASS={}", "'passwd' => '{}'", 'token := "{}"', 'api_key: str = "{}"', 'secret="a$&{}"')
        ],
        *[
            (form.format("k8Rt2mZq7Lp4Vx"), "secret")
            for form in ("Bearer {}", "AccountKey={}", "<password>{}</password>", "--token {}", "redis://:{}@db")
        ],
        ('password = "Summer' + '2024!"', "secret"),
        *[(text, "home-path") for text in ("c:\\users\\kim", "\\/home\\/kim", "%2Fhome%2Fkim", "cc -I/home/kim")],
        *[(text, "home-path") for text in ("/var/home/kim", "../../home/kim/a.ts", '<a href="/home/kim/a/b.pdf">')],
        *[(text, "internal-host") for text in ("ssh wiki.internal", 'DB_HOST="db.lan"', "a.b.svc.cluster.local")],
        *[(text, "internal-host") for text in ("[fd12:3456:789a::1]", "10.0.0.1-10.0.0.9")],
        ('START = "-----BEGIN ' + 'PRIVATE KEY-----"; password = sha256_digest; bypass = "route66abc"', None),
        ("def sign(private_key: Ed25519PrivateKey, token: OAuth2AccessToken)", None),
        ('<a href="/home/news/"> host = settings.local; password_hasher = "pbkdf2sha"', None),
        ("https://example.org/home/kim /home/user/x /Users/<name> ~/home/x", None),
        ("threading.local() settings.local.json org.acme.internal this.internal host.docker.internal:80", None),
        ('v10.2.3.4 version 10.2.3.4 10.0.0.0/8 110.2.3.4 10.2.3.4.5 <path d="m1 10.5.3.2 z"> 172.32.0.1', None),
        ("https://user:password@example.org token = read_token_from_file password: ${DB_PASSWORD}", None),
        ("project blue-birds; ghp_" + "x" * 36 + " https://a.shop.internal", None),
    ],
)
def test_leaks(box, text, rule):
    settings = '[preflight]\nallow = ["a.shop.internal"]\n'
    box.write({"site/a.txt": text, "terms": "# ours\r\nProject blue-bird\r\nMüller", "sayso.toml": settings})
    assert found(box, "--terms", "terms") == [("site/a.txt", f"leak/{rule}")] * bool(rule)


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_what_is_private_is_never_printed(box, form):
    body = f'<a href="gone?key={TOKEN}">x</a><a href="bluebird/x">Blue<b>bird</b></a>'
    box.write(built_page("bluebird.html", body=body) | built_page(title="B", description="B", body="Blue&#98;ird"))
    result = box.write({"terms": "bluebird"}).run("preflight", "site", "--terms", "terms", "--format", form)
    assert result.exit_code == 1 and "site/index.html" in result.output
    assert TOKEN[6:] not in result.output and "bluebird" not in result.output.lower()


@pytest.mark.parametrize(
    ("body", "private"),
    [
        (f"<h3>{'a ' * 20}{TOKEN}</h3>", TOKEN[4:12]),
        (f"<h3>{'a ' * 27}Bluebird</h3>", "blueb"),
        (f'<img src="{"a/" * 40}{TOKEN}">', TOKEN[4:12]),
        ('<a href="/home/kimberly/">x</a><img src="../home/kimberly/a.png">', "kimberly"),
        ('<a href="#blue-birds">x</a><p id="bluebirds">', "bird"),
        (f'<a href="gone?{TOKEN.replace("_", "%5F")}">x</a>', TOKEN[4:12]),
        ('<a href="bluebird-labs/">x</a>', "labs"),
    ],
)
def test_no_part_of_it_is_printed(box, body, private):
    box.write({"bluebird/index.html": built_page(body=body)["site/index.html"], "terms": "blue bird\nbluebird labs"})
    for folder in ("bluebird", "bluebird/gone"):
        result = box.run("preflight", folder, "--terms", "terms", "--json")
        assert result.exit_code and private.lower() not in result.output.lower() and "bird" not in result.output


def test_a_secret_in_highlighted_code_or_in_a_name(box):
    code = '<pre><span>token</span> <span>=</span> <span>"k8Rt2mZq' + '7Lp4Vx"</span></pre>'
    box.write(built_page(body=code) | {f"site/{TOKEN}.txt": "x"})
    assert found(box) == [("site/***.txt", "leak/secret"), (HOME, "leak/secret")]


def test_a_folder_named_home_is_shown(box):
    assert found(box.write({"site/app/home/page.ts": TOKEN})) == [("site/app/home/page.ts", "leak/secret")]


def test_templates_in_a_source_tree_are_no_pages(box):
    box.write({"site/app/base.html": '<html><a href="{{ url }}">x</a>', "site/.env.local.example": "A=1"})
    assert box.json("preflight", "site", "--strict", code=0)["unchecked"] == {"template": 1}


@pytest.mark.parametrize("content", [f"a key: {TOKEN}".encode("utf-16-le"), f"\0asm\1\0 {TOKEN} ".ljust(100).encode()])
def test_a_secret_is_found_in_utf_16_without_a_mark_and_in_what_only_looks_like_it(box, content):
    box.write({"site/data.bin": content})
    assert found(box) == [("site/data.bin", "leak/secret")]


@pytest.mark.parametrize("declared", ["utf-16", "utf-32", "iso-2022-kr", "cp037", "rot13", "hex", "idna", "nonsense"])
def test_a_wrongly_declared_encoding_hides_nothing(box, declared):
    box.write({HOME: built_page(head=f"<meta charset={declared}>", body=f"é {TOKEN}")[HOME].encode("latin-1")})
    assert found(box) == [(HOME, "leak/secret")]


@pytest.mark.parametrize(
    "body",
    [
        ".internal" * 40_000,
        "<div>" * 200_000,
        f'<img alt="" srcset="{"," * 200_000}">',
        "".join(f'<a id="part-{number}" href="#parts-{number}">x</a>' for number in range(5_000)),
    ],
    ids=["zones", "depth", "srcset", "anchors"],
)
def test_repetition_is_not_quadratic(box, body):
    started = time.monotonic()
    found(box.write(built_page(body=body)))
    assert time.monotonic() - started < 20


def test_nothing_to_check_is_no_pass(box):
    box.json("preflight", "site", code=2)
    (box.root / "site").mkdir()
    box.json("preflight", "site", code=3)


@pytest.mark.parametrize("url", ["example.org", "http://[x"])
def test_an_address_that_is_none(box, url):
    box.write(built_page()).json("preflight", "site", "--url", url, code=2)
