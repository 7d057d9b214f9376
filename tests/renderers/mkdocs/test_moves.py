"""`sayso mv` rewrites each reference of a MkDocs site in the style in which it was written, or lists it."""

import pytest

PAGE = "# Page\n"
POST = "---\ndate: 2020-03-04\n---\n# Hello\n"
MONOREPO = {
    "mkdocs.yml": "site_name: T\nplugins: [monorepo]\nnav:\n  - a.md\n  - One: '!include ./one/mkdocs.yml'\n",
    "docs/a.md": "[b](alpha/b.md) [b](../alpha/b/)\n",
    "one/mkdocs.yml": "site_name: alpha\nnav: [b.md]\n",
    "one/docs/b.md": "[a](../a.md) [a](../../a/)\n",
}


def site(settings):
    return {"mkdocs.yml": f"site_name: T\n{settings}\n"}


def move(box, files, old, new):
    """Return the new text of each file that changed, and the files that were listed."""
    assert [finding for finding in box.write(files).findings() if finding[2].startswith("link/")] == []
    listed = {note["path"] for note in box.json("mv", old, new, code=0)["undecided"]}
    texts = {}
    for path, text in files.items():
        if f"{path}/".startswith(f"{old}/"):
            path = new + path.removeprefix(old)
        if box.read(path) != text:
            texts[path] = box.read(path)
    return texts, listed


def test_an_inherited_nav_and_the_file_that_holds_it(box):
    files = {"mkdocs.yml": "INHERIT: base.yml\n", "base.yml": "nav:\n- A: a.md\nextra: {x: 1}\n", "docs/a.md": PAGE}
    assert move(box, files, "docs/a.md", "docs/b.md") == ({"base.yml": "nav:\n- A: b.md\nextra: {x: 1}\n"}, set())
    box.json("mv", "base.yml", "conf/root.yml", code=0)
    assert box.read("mkdocs.yml") == "INHERIT: conf/root.yml\n"


def test_redirect_targets_follow_and_links_to_a_redirect_stay(box):
    settings = (
        "plugins:\n- redirects:\n    redirect_maps:\n      x.md: {0}\n      y.md: '{0}#page'\n      z.md: {0}#page"
    )
    files = site(settings.format("a.md")) | {"docs/a.md": PAGE, "docs/index.md": "[x](x/)\n"}
    assert move(box, files, "docs/a.md", "docs/sub/b.md") == (site(settings.format("sub/b.md")), set())


def test_the_same_text_under_another_key_is_listed_and_left(box):
    files = site("extra:\n  file: a.md\nnav: [a.md]") | {"docs/a.md": PAGE}
    assert move(box, files, "docs/a.md", "docs/b.md") == (site("extra:\n  file: a.md\nnav: [b.md]"), {"mkdocs.yml"})


@pytest.mark.parametrize(("plugin", "name"), [("awesome-nav", ".nav.yml"), ("awesome-pages", ".pages")])
@pytest.mark.parametrize(
    ("old", "new", "changed", "listed"),
    [
        ("docs/sub/a.md", "docs/sub/b.md", {"docs/sub/{}": "nav:\n- A: b.md\n"}, None),
        ("docs/sub", "docs/part", {"docs/{}": "nav:\n- part\n"}, None),
        ("docs/sub", "docs/true", {"docs/{}": 'nav:\n- "true"\n'}, None),
        ("docs/sub/a.md", "docs/b.md", {}, "docs/sub/{}"),
    ],
)
def test_navigation_files(box, plugin, name, old, new, changed, listed):
    files = site(f"plugins: [{plugin}]") | {f"docs/{name}": "nav:\n- sub\n", f"docs/sub/{name}": "nav:\n- A: a.md\n"}
    texts, notes = move(box, files | {"docs/sub/a.md": PAGE}, old, new)
    assert texts == {path.format(name): text for path, text in changed.items()}
    assert notes == ({listed.format(name)} if listed else set())


def test_only_awesome_nav_reaches_into_a_folder(box):
    files = site("plugins: [awesome-nav]") | {"docs/.nav.yml": "nav: [a.md]\n", "docs/a.md": PAGE}
    assert move(box, files, "docs/a.md", "docs/sub/a.md") == ({"docs/.nav.yml": "nav: [sub/a.md]\n"}, set())


@pytest.mark.parametrize(
    ("settings", "text", "old_path", "new_path"),
    [
        ("plugins: [include-markdown]", '{{% include "{}" %}}', "parts/p.md", "q/r.md"),
        ("plugins: [include-markdown]", "{{%\n  include-markdown\n  '{}' start='#'\n%}}", "../parts/p.md", "../q/r.md"),
        ("markdown_extensions: [markdown_include.include]", "{{! {} !lines=1}}", "docs/parts/p.md", "docs/q/r.md"),
        ("markdown_extensions: [pymdownx.snippets: {base_path: [x, docs]}]", '--8<-- "{}:1"', "parts/p.md", "q/r.md"),
    ],
)
def test_includes(box, settings, text, old_path, new_path):
    files = site(settings) | {"docs/sub/a.md": text.format(old_path), "docs/parts/p.md": PAGE}
    assert move(box, files, "docs/parts/p.md", "docs/q/r.md") == ({"docs/sub/a.md": text.format(new_path)}, set())


def test_a_snippet_that_starts_at_its_page(box):
    settings = "markdown_extensions:\n- pymdownx.snippets:\n    base_path: !relative"
    files = site(settings) | {"docs/sub/a.md": '--8<-- "p.txt"\n', "docs/sub/p.txt": PAGE}
    assert move(box, files, "docs/sub/a.md", "docs/a.md") == ({"docs/a.md": '--8<-- "sub/p.txt"\n'}, set())


def test_a_snippet_that_leaves_its_base_path_is_listed(box):
    files = site("markdown_extensions: [pymdownx.snippets: {base_path: docs}]")
    files |= {"docs/a.md": '--8<-- "p.txt"\n', "docs/p.txt": PAGE}
    assert move(box, files, "docs/p.txt", "p.txt") == ({}, {"docs/a.md"})


def test_a_file_that_leaves_a_pattern_is_listed(box):
    files = site("plugins: [include-markdown]") | {"docs/a.md": '{% include "../parts/*.md" %}\n'}
    assert move(box, files | {"parts/p.md": PAGE, "parts/q.md": PAGE}, "parts/p.md", "p.md") == ({}, {"docs/a.md"})


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("docs/b.md", "docs/c.md", {"parts/p.md": "[b](../docs/c.md)\n"}),
        ("docs/a.md", "docs/sub/a.md", {"docs/sub/a.md": '{% include-markdown "../../parts/p.md" %}\n'}),
        ("parts/p.md", "p.md", {"docs/a.md": '{% include-markdown "../p.md" %}\n', "p.md": "[b](docs/b.md)\n"}),
    ],
)
def test_links_that_start_at_an_included_file(box, old, new, changed):
    files = site("plugins: [include-markdown]") | {"docs/a.md": '{% include-markdown "../parts/p.md" %}\n'}
    files |= {"parts/p.md": "[b](../docs/b.md)\n", "docs/b.md": PAGE}
    assert move(box, files, old, new) == (changed, set())


def test_a_page_of_a_sub_site(box):
    assert move(box, MONOREPO, "one/docs/b.md", "one/docs/sub/c.md") == (
        {
            "docs/a.md": "[b](alpha/sub/c.md) [b](../alpha/sub/c/)\n",
            "one/mkdocs.yml": "site_name: alpha\nnav: [sub/c.md]\n",
            "one/docs/sub/c.md": "[a](../../a.md) [a](../../../a/)\n",
        },
        set(),
    )


def test_a_whole_sub_site_keeps_its_place(box):
    texts, _ = move(box, MONOREPO, "one", "teams/one")
    assert texts == {"mkdocs.yml": MONOREPO["mkdocs.yml"].replace("./one", "./teams/one")}
    assert [finding for finding in box.findings() if finding[2].startswith("link/")] == []


def test_a_file_of_the_theme(box):
    files = site("theme: {custom_dir: theme}") | {
        "theme/a.svg": "<svg/>",
        "docs/index.md": '![a](a.svg) <img src="a.svg">',
    }
    changed = {"docs/index.md": '![a](img/b.svg) <img src="img/b.svg">'}
    assert move(box, files, "theme/a.svg", "theme/img/b.svg") == (changed, set())


@pytest.mark.parametrize(
    ("new", "text"),
    [
        ("docs/blog/posts/2020/q.md", "[p](blog/posts/2020/q.md) [p](blog/2020/03/04/hello/)\n"),
        ("docs/q.md", "[p](q.md) [p](q/)\n"),
    ],
)
def test_a_post_keeps_its_url_among_the_posts(box, new, text):
    files = site("plugins: [blog]") | {"docs/index.md": "[p](blog/posts/p.md) [p](blog/2020/03/04/hello/)\n"}
    assert move(box, files | {"docs/blog/posts/p.md": POST}, "docs/blog/posts/p.md", new) == (
        {"docs/index.md": text},
        set(),
    )


def test_an_autoref_needs_no_change(box):
    files = site("plugins: [autorefs]") | {"docs/a.md": "[b][page]\n", "docs/b.md": PAGE}
    assert move(box, files, "docs/b.md", "docs/sub/c.md") == ({}, set())
