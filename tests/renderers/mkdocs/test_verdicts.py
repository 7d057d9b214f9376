"""What the cases of MkDocs cannot show: unchecked links, the cache, and damaged configurations."""

import pytest

from sayso import Project
from sayso.documents.links.references import ProjectLinks

SNIPPETS = "site_name: T\nmarkdown_extensions: [pymdownx.snippets: {base_path: [shared, docs]}]\n"


def faults(box):
    return [finding for finding in box.findings() if finding[2].startswith("link/")]


def verdicts(box):
    return {reference.link.target: reference.verdict for reference in ProjectLinks(Project(box.root))}


def test_generated_covers_a_snippet_under_any_base_path(box):
    box.write({"mkdocs.yml": SNIPPETS, "docs/a.md": '--8<-- "flags.md"\n\n[x](#verbose)\n'})
    assert len(faults(box)) == 2
    assert faults(box.write({"sayso.toml": 'generated = ["docs/flags.md"]\n'})) == []


def test_a_page_that_git_ignores_is_the_target_that_was_sought(box):
    box.commit(
        {".gitignore": "/docs/ref/cli.md\n", "mkdocs.yml": SNIPPETS, "docs/auth/a.md": "[x](../ref/cli.md#run)\n"}
    )
    assert verdicts(box)["../ref/cli.md#run"].target == "docs/ref/cli.md"


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ("INHERIT: gone.yml", "link/missing-file"),
        ("{plugins: [monorepo], nav: [One: '!include gone/mkdocs.yml']}", "link/missing-file"),
    ],
)
def test_a_configuration_that_is_named_and_absent(box, settings, fault):
    assert faults(box.write({"mkdocs.yml": settings, "docs/a.md": "# A\n"})) == [("mkdocs.yml", 1, fault)]


def test_a_missing_include_is_blamed_on_the_line_of_its_path(box):
    box.write({"mkdocs.yml": "plugins: [include-markdown]\n", "docs/a.md": '{%\n include "./gone.md"\n%}\n'})
    assert faults(box) == [("docs/a.md", 2, "link/broken-include")]


def test_a_hook_may_fill_a_translation_from_the_site_that_it_inherits_from(box):
    box.write({"en/mkdocs.yml": "nav: [a.md]\nhooks: [hooks.py]\n", "en/docs/a.md": "# A\n"})
    box.write({"de/mkdocs.yml": "INHERIT: ../en/mkdocs.yml\n", "de/docs/b.md": "[a](a.md)\n[c](c.md)\n"})
    assert faults(box) == [("de/docs/b.md", 2, "link/missing-file")]


def test_a_hook_may_make_an_anchor_of_what_a_comment_hands_it(box):
    text = "## <!-- md:setting port -->\n\n[x](#port) [x][port]\n[x](#host)\n"
    box.write({"mkdocs.yml": "hooks: [hooks.py]\n", "docs/a.md": text})
    assert faults(box) == [("docs/a.md", 4, "link/missing-anchor")]


def test_properdocs_is_read_as_mkdocs(box):
    box.write({"properdocs.yml": "nav: [gone.md]\n", "docs/a.md": "## In & out\n\n[x](#in-out)\n"})
    assert faults(box) == [("properdocs.yml", 1, "link/missing-file")]


def test_the_plugin_exclude_leaves_files_out(box):
    box.write({"mkdocs.yml": "plugins: [exclude: {glob: [parts/*]}]\n", "docs/parts/deep/p.md": "# P\n"})
    assert faults(box.write({"docs/a.md": "[x](parts/deep/p.md)\n"})) == [("docs/a.md", 1, "link/not-published")]


def test_a_post_whose_url_is_unknown_leaves_the_blog_unchecked(box):
    box.write({"mkdocs.yml": "plugins: [blog: {post_url_date_format: MMMM}]\n"})
    box.write(
        {"docs/a.md": "[p](../blog/March/p/)\n", "docs/blog/posts/p.md": "---\ndate: 2020-03-04\n---\n[a](../../a/)"}
    )
    assert all(verdict.unchecked for verdict in verdicts(box).values())


def test_mkdocstrings_may_register_any_name(box):
    box.write({"mkdocs.yml": "plugins: [mkdocstrings]\n", "docs/a.md": "# A\n\n[x][a] and [y][package]\n"})
    found = verdicts(box)
    assert found["a"].sound
    assert found["package"].unchecked


@pytest.mark.parametrize(
    ("plugin", "text", "other", "before", "after"),
    [
        ("autorefs", "[x][bee]", "docs/b.md", "# Bee", "# Wasp"),
        ("include-markdown", '{% include "../p.md" %}\n\n[x](#bee)', "p.md", "# Bee", "# Wasp"),
        ("blog", "[x](../blog/2020/03/04/bee/)", "docs/blog/posts/p.md", "# Bee", "# Wasp"),
        ("blog", "[x](blog/posts/p.md)", "docs/blog/posts/p.md", "draft: false", "draft: true"),
    ],
)
def test_a_cached_verdict_ends_with_what_it_rests_on(box, plugin, text, other, before, after):
    other_text = "---\ndate: 2020-03-04\ndraft: false\n---\n# Bee\n"
    box.write({"mkdocs.yml": f"plugins: [{plugin}]\n", "docs/a.md": text, other: other_text}).settle()
    assert faults(box) == []
    box.write({other: other_text.replace(before, after)}).settle()
    assert [path for path, _, _ in faults(box)] == ["docs/a.md"]


@pytest.mark.parametrize("value", ["3", "[]", "[[a], {b: c}]", "{a: [1]}", "!x y", "!relative [a]", "''", "../../.."])
def test_a_value_of_the_wrong_type_is_no_crash(box, value):
    settings = """\
        INHERIT: @
        nav: [One: '!include mkdocs.yml', Two: '*include **/*', @]
        theme: {custom_dir: @, static_templates: @}
        markdown_extensions:
          pymdownx.snippets: {base_path: @, auto_append: @, restrict_base_path: @}
          markdown_include.include: {base_path: @}
        plugins:
          monorepo: @
          autorefs: @
          awesome-nav: {filename: @}
          redirects: {redirect_maps: @}
          include-markdown: {directives: @, start: @, exclude: @}
          blog: {post_url_format: @, post_slugify: @, post_url_max_categories: @, archive_url_format: @}
    """
    text = '--8<-- "a.md"\n{!a.md!}\n{% include "a.md" %}\n{% include "*" %}\n[x](../blog/x/) [y][z] [z](gone.md)\n'
    post = "---\ndate: @\nslug: @\ncategories: @\ntitle: @\n---\n"
    files = {"mkdocs.yml": settings, "docs/a.md": text, "docs/.nav.yml": "nav: @", "docs/blog/posts/p.md": post}
    box.write({path: content.replace("@", f"{value} ") for path, content in files.items()})
    assert ("docs/a.md", 5, "link/missing-file") in box.findings() or verdicts(box)["gone.md"].unchecked
