"""`mv` on a Docusaurus site."""

CONFIG = """\
module.exports = {
  baseUrl: '/manual/',
  presets: [['classic', {docs: {sidebarPath: require.resolve('./sidebars.js')}}]],
  plugins: [['client-redirects', {redirects: [{from: '/docs/old', to: '/docs/guide/b'}]}]],
};
"""
SITE = {
    "docusaurus.config.js": CONFIG,
    "sidebars.js": "module.exports = {docs: ['a', {type: 'doc', id: 'guide/b'}]};\n",
    "docs/a.md": "[1](guide/b.md) [2](./guide/b) [3](/docs/guide/b#x) [4](/manual/docs/guide/b) [5](/docs/old)\n",
    "docs/guide/b.md": "## X\n\n[up](../a) ![logo](/img/logo.svg)\n",
    "static/img/logo.svg": "<svg/>",
}


def test_every_reference_follows_in_its_own_style_and_comes_back(box):
    box.write(SITE).json("mv", "docs/guide/b.md", "docs/02-c.md", code=0)
    assert box.read("docs/a.md") == "[1](02-c.md) [2](./c) [3](/docs/c#x) [4](/manual/docs/c) [5](/docs/old)\n"
    assert box.read("docs/02-c.md") == "## X\n\n[up](a) ![logo](/img/logo.svg)\n"
    assert box.read("sidebars.js") == SITE["sidebars.js"].replace("guide/b", "c")
    assert box.read("docusaurus.config.js") == CONFIG.replace("guide/b", "c")
    assert box.findings() == []

    box.json("mv", "docs/02-c.md", "docs/guide/b.md", code=0)
    assert {path: box.read(path) for path in SITE} == SITE


def test_a_route_stays_when_a_slug_fixes_it(box):
    files = {**SITE, "docs/a.md": "[1](/docs/bee) [2](guide/b.md)\n", "docs/guide/b.md": "---\nslug: /bee\n---\n"}
    box.write(files).json("mv", "docs/guide/b.md", "docs/c.md", code=0)
    assert box.read("docs/a.md") == "[1](/docs/bee) [2](c.md)\n"


def test_a_static_file_is_followed(box):
    box.write(SITE).json("mv", "static/img/logo.svg", "static/brand.svg", code=0)
    assert "![logo](/brand.svg)" in box.read("docs/guide/b.md")
