"""What works on GitHub works on the built site, and `sayso check` knows it."""

import re
import subprocess
import sys
from urllib.parse import unquote

from tests.support.documents import BASE, canonical, page
from tests.support.sites import SITE, article, build

STRICT_SITE = SITE + "repo_url: https://github.com/team/project\nvalidation: {anchors: warn}\n"
TARGET = """\
## Net & gross

## Again

## Again

## Größe

## 概要

  ## Indented

<a name="Mixed"></a><a id="user-content-prefixed"></a>

<h2 align="center">In HTML</h2>

<details>
<summary>More</summary>

### Folded & away

[Code](../src/auth/login.py)

</details>

A note.[^n]

[^n]: Here.
"""
ON_SITE = {
    "net--gross": "net-gross",
    "net-gross": "net-gross",
    "NET--Gross": "net-gross",
    "user-content-net--gross": "net-gross",
    "again-1": "again_1",
    "größe": "groe",
    "gr%C3%B6%C3%9Fe": "groe",
    "概要": "_1",
    "indented": "indented",
    "mixed": "Mixed",
    "prefixed": "user-content-prefixed",
    "in-html": "in-html",
    "folded--away": "folded-away",
    "fn-n": "fn:n",
}
RAW_HTML = {
    "kb/deep/a.md": page("A", '<p><a href="b.md#b--c">B</a> <img src="i.png"></p>\n\n3. three', role="reference"),
    "kb/deep/b.md": page("B & C", role="reference"),
    "kb/deep/i.png": "picture",
}


def test_githubs_anchors_lead_to_the_same_places(box):
    links = "\n".join(f"- [x](b.md#{anchor})" for anchor in ON_SITE)
    files = {
        "mkdocs.yml": STRICT_SITE.replace("sayso]", "{sayso: {publish: [more]}}]"),
        "kb/a.md": page("A", f"{links}\n\n[y](../more/c.md#c--d) [z](b.md?plain=1#L3)", role="reference"),
        "kb/b.md": page("B", TARGET, role="reference"),
        "more/c.md": "# C & D\n\n[Back](../kb/b.md#again-1)\n",
    }
    build(box, files)
    html = article(box, "a")
    assert [unquote(anchor) for anchor in re.findall(r'href="../b/#(.*?)"', html)] == list(ON_SITE.values())
    assert 'href="../more/c/#c-d"' in html
    assert "blob/HEAD/kb/b.md?plain=1#L3" in html
    assert 'href="../../b/#again_1"' in article(box, "more/c")
    assert "blob/HEAD/src/auth/login.py" in article(box, "b")


def test_only_the_plugin_makes_githubs_anchors_work(box):
    body = "## Net & gross\n\n[a](#net--gross)\n[b](#gone)\n\nSee\n#12, which is no title."
    box.write({"mkdocs.yml": SITE, "kb/a.md": page("A", body, role="reference")})
    assert [rule for _, _, rule in box.findings()] == ["link/missing-anchor"]
    box.write({"mkdocs.yml": SITE.replace(", sayso", "")})
    assert [rule for _, _, rule in box.findings()].count("link/missing-anchor") == 2


def test_raw_html_works_without_directory_urls(box):
    build(box, RAW_HTML | {"mkdocs.yml": STRICT_SITE + "use_directory_urls: false\n"})
    assert '<a href="b.html#b-c">B</a> <img src="i.png">' in box.read("site/deep/a.html")


def test_raw_html_and_list_numbers_survive_zensical(box):
    box.write(BASE | RAW_HTML | {"zensical.toml": '[project]\nsite_name = "Notes"\ndocs_dir = "build/docs"\n'})
    assert box.run("export", "build/docs").exit_code == 0
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=box.root, check=True)
    html = article(box, "deep/a")
    assert '<a href="../b/#b-c">B</a> <img src="../i.png">' in html
    assert '<ol start="3">' in html


def test_every_finding_stops_a_strict_build_unless_only_the_sites_own_are_to(box):
    files = {"README.md": "[x](gone.md)\n", "kb/a.md": page("A", "#### Deep\n\n[x]({name}.md)", role="reference")}
    assert build(box, files, succeeds=False).count("WARNING -") == 2
    log = build(box, files | {"mkdocs.yml": SITE.replace("sayso]", "{sayso: {warn_of: site}}]")})
    assert "not on this site: 1." in log
    assert "structure/skipped-level" in log


def test_a_dead_link_is_one_warning_that_can_be_suppressed(box):
    log = build(box, {"kb/a.md": page("A", "[x](gone.md)", role="reference")}, succeeds=False)
    assert log.count("WARNING -") == 1
    build(box, {"kb/a.md": page("A", "[x](gone.md) <!-- sayso-ignore link/missing-file -->", role="reference")})


def test_an_adopted_series_builds_with_its_template_and_beside_another_site(box):
    record = "# Use {0}\n\n## Status\n\nAccepted\n\n## Pros & cons\n\nSee [above](#pros--cons).\n"
    files = {
        ".adr/0001-queues.md": record.format("queues"),
        ".adr/0002-caches.md": record.format("caches"),
        ".adr/template.md": "# Title\n\n## Status\n\nProposed, or superseded by [ADR-0005](0005-example.md)\n",
        "api/mkdocs.yml": "site_name: API\nnav: [gone.md]\n",
        "api/docs/index.md": "# API\n",
    }
    box.write(files)
    assert box.run("adopt", ".adr", "--owner", "team").exit_code == 0
    assert box.run("init", "--site").exit_code == 0
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=box.root, check=True)
    assert '<a href="#pros-cons">' in article(box, "0001-queues")
    assert "This page is a template" in article(box, "template")
    assert "Template<span>)</span></span> Title" in box.read("site/0001-queues/index.html")
    assert "template/" not in box.read("site/search/search_index.json")


def test_an_excluded_page_among_the_records_says_that_it_was_not_judged(box):
    build(box, {"sayso.toml": 'version = 1\nexclude = ["kb/old.md"]\n', "kb/old.md": "# Old\n\nStatus: accepted\n"})
    assert "It is not known whether this page holds." in article(box, "old")


def test_the_markdown_beside_a_page_has_its_pictures_in_words(box):
    new = canonical("New", "[t]", supersedes="old.md")
    build(box, {"kb/old.md": page("Old", role="historical"), "kb/new.md": new})
    assert '- This page replaces [Old <span class="sayso-mark sayso-history">' in box.read("site/new.md")
    assert "[New](../new.md)" in box.read("site/sayso/graph.md")
    for name in ("new", "sayso/graph"):
        assert "sayso-node" in article(box, name)
        assert "sayso-node" not in box.read(f"site/{name}.md")
