"""`mv` on a Hugo site."""

import pytest

CONFIG = """\
baseURL = "https://site.invalid/"
[[menus.main]]
pageRef = "/docs/b"
[[menus.main]]
url = "docs/b/"
"""
LINKS = """\
[1](../b/#use) [2](/docs/b) [3]({{< ref "b.md" >}}#use) [4]({{< relref "/docs/b#use" >}}) [5]({{< ref "far" >}})
![logo](/img/logo.svg) {{< figure src="/img/logo.svg" >}} [6](/docs/pack/) [7]({{< ref "pack/index.md" >}})
[8](/docs/bee/) [9]({{< ref "./slugged.md" >}})

{{% include "/parts/p.md" %}}
"""
SITE = {
    "hugo.toml": CONFIG,
    "layouts/_shortcodes/include.html": "{{ (site.GetPage (.Get 0)).RenderShortcodes }}",
    "static/_redirects": "/old /docs/b/\n",
    "static/img/logo.svg": "<svg/>",
    "content/docs/a.md": LINKS,
    "content/docs/b.md": '## Use\n\n[a](../a/) [a]({{< ref "./a.md" >}})\n',
    "content/docs/slugged.md": "---\nslug: bee\n---\n",
    "content/docs/pack/index.md": "![p](p.png) [a](../a/)\n",
    "content/docs/pack/p.png": "png",
    "content/other/far.md": "Far.\n",
    "content/parts/p.md": "## Part\n",
}


def test_every_reference_follows_in_its_own_style(box):
    box.write(SITE).json("mv", "content/docs/b.md", "content/other/c.md", code=0)
    assert box.read("content/docs/a.md").startswith(
        '[1](../../other/c/#use) [2](/other/c) [3]({{< ref "../other/c.md" >}}#use) [4]({{< relref "/other/c#use" >}})'
    )
    assert box.read("content/other/c.md") == '## Use\n\n[a](../../docs/a/) [a]({{< ref "../docs/a.md" >}})\n'
    assert box.read("hugo.toml") == CONFIG.replace("docs/b", "other/c")
    assert box.read("static/_redirects") == "/old /other/c/\n"


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("content/other/far.md", "content/other/near.md", '{{< ref "near" >}}'),
        ("content/other/far.md", "content/parts/far.md", '{{< ref "far" >}}'),
        ("content/parts/p.md", "content/parts/q.md", '{{% include "/parts/q.md" %}}'),
        ("content/docs/pack", "content/docs/box", '[6](/docs/box/) [7]({{< ref "box/index.md" >}})'),
        ("content/docs/pack/p.png", "content/docs/pack/art/q.png", "[6](/docs/pack/)"),
        ("content/docs/slugged.md", "content/docs/renamed.md", '[8](/docs/bee/) [9]({{< ref "./renamed.md" >}})'),
        ("content/docs/b.md", "content/docs/c.md", '[3]({{< ref "c.md" >}}#use)'),
        ("static/img", "static/art", '![logo](/art/logo.svg) {{< figure src="/art/logo.svg" >}}'),
    ],
)
def test_a_move_breaks_nothing_and_can_be_undone(box, old, new, written):
    box.write(SITE).json("mv", old, new, code=0)
    assert written in box.read("content/docs/a.md")
    assert box.findings() == []

    box.json("mv", new, old, code=0)
    assert {path: box.read(path) for path in SITE} == SITE


def test_a_linking_page_keeps_its_targets(box):
    box.write(SITE).json("mv", "content/docs/a.md", "content/a.md", code=0)
    assert box.read("content/a.md").startswith('[1](../docs/b/#use) [2](/docs/b) [3]({{< ref "docs/b.md" >}}#use)')
    assert box.findings() == []


def test_links_through_a_hook_stay_file_names_in_each_language(box):
    files = {
        "hugo.yaml": "languages: {en: {weight: 1}, de: {weight: 2}}\n",
        "content/docs/a.de.md": "[1](b.md) [2](/docs/b) [3](/de/docs/b/) [4](b.de.md)\n",
        "content/docs/b.de.md": "Text.\n",
    }
    box.write(files).json("mv", "content/docs/b.de.md", "content/c.de.md", code=0)
    assert box.read("content/docs/a.de.md") == "[1](../c.md) [2](/c) [3](/de/c/) [4](../c.de.md)\n"


def test_a_ref_with_a_dead_anchor_keeps_its_style(box):
    files = {
        "hugo.toml": "title = 'T'\n",
        "content/docs/a/index.md": '[1]({{< ref "b#gone" >}})\n',
        "content/docs/b/index.md": "Text.\n",
    }
    box.write(files).json("mv", "content/docs/b", "content/docs/c")
    assert box.read("content/docs/a/index.md") == '[1]({{< ref "c#gone" >}})\n'


def test_a_name_in_the_shortcodes_own_folder_is_not_taken_for_a_neighbour(box):
    files = {
        "hugo.toml": "title = 'T'\n",
        "layouts/_shortcodes/term.html": '{{ (site.GetPage (printf "/terms/%s" (.Get 0))).RenderShortcodes }}',
        "content/a/page.md": '{{% term "cache" %}}\n',
        "content/b/cache.md": "A namesake.\n",
        "content/terms/cache.md": "The term.\n",
    }
    box.write(files).json("mv", "content/a/page.md", "content/b/page.md", code=0)
    box.json("mv", "content/b/page.md", "content/a/page.md", code=0)
    assert box.read("content/a/page.md") == files["content/a/page.md"]


def test_a_ref_in_a_template_follows(box):
    layout = '<a href="{{ relref . "/docs/b#use" }}">{{ $url := ref $.Page "docs/b.md" }}\n'
    box.write({**SITE, "layouts/single.html": layout}).json("mv", "content/docs/b.md", "content/other/c.md", code=0)
    assert box.read("layouts/single.html") == layout.replace("docs/b", "other/c")


def test_an_include_from_a_folder_of_the_pages_section_follows(box):
    template = '{{ highlight (readFile (printf "content/%s/manifests/%s" .Page.Section (.Get "path"))) "yaml" }}'
    files = {"content/v1/start/a.md": '{{< manifest path="p.yaml" >}}\n', "content/v1/manifests/p.yaml": "a: 1\n"}
    box.write({"hugo.toml": "\n", "layouts/_shortcodes/manifest.html": template, **files})
    box.json("mv", "content/v1/manifests/p.yaml", "content/v1/manifests/q.yaml", code=0)
    assert box.read("content/v1/start/a.md") == '{{< manifest path="q.yaml" >}}\n'
