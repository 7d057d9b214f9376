"""A link to what git ignores gets one answer, whether or not the file has been built."""

import pytest

HUGO = {"hugo.toml": "title = 'S'\n"}
VITEPRESS = {"docs/.vitepress/config.mjs": "export default {}\n"}
SNIPPETS = {"mkdocs.yml": "site_name: S\nmarkdown_extensions: [pymdownx.snippets]\n"}


@pytest.mark.parametrize("with_git", [True, False])
@pytest.mark.parametrize(
    ("files", "built"),
    [
        ({".gitignore": "coverage/\n", "a.md": "[x](coverage/index.html)\n"}, "coverage/index.html"),
        ({".gitignore": "coverage/\n", "a.md": "[x](coverage)\n"}, "coverage/index.html"),
        ({"d/.gitignore": "*.pdf\n", "a.md": "[x](d/a.pdf)\n"}, "d/a.pdf"),
        (
            {
                **SNIPPETS,
                ".gitignore": "/docs/ref/cli.md\n",
                "docs/a.md": "[x](ref/cli.md#run)\n",
                "docs/cli.md": "x\n",
            },
            "docs/ref/cli.md",
        ),
        ({**SNIPPETS, ".gitignore": "flags.md\n", "docs/a.md": '--8<-- "flags.md"\n'}, "flags.md"),
        ({**HUGO, ".gitignore": "content/api/\n", "content/a.md": "[x](/api/cli/)\n"}, "content/api/cli.md"),
        (
            {**HUGO, ".gitignore": "static/api/\n", "static/a": "x", "content/a.md": "[x](/api/b.pdf)\n"},
            "static/api/b.pdf",
        ),
        ({**VITEPRESS, ".gitignore": "cli.md\n", "docs/a.md": "[x](/cli#run)\n"}, "docs/cli.md"),
        ({**VITEPRESS, ".gitignore": "docs/api\n", "docs/a.md": "[x](/api/)\n"}, "docs/api/index.md"),
        ({**HUGO, ".gitignore": "/content/api/\n", "content/a.md": "[x](/api/)\n"}, "content/api/_index.md"),
    ],
)
def test_build_output_is_a_warning_before_and_after_the_build(box, files, built, with_git):
    box.write(files)
    if with_git:
        box.commit()
    report = box.json("check", code=0)
    assert (report["unchecked"]["build-output"], report["internal_links"]) == (1, {"checked": 0, "unjudged": 1})
    before = report["findings"]
    [finding] = before
    assert (finding["rule"], finding["severity"], finding["related"]) == ("link/ignored-file", "warning", [])
    assert box.write({built: "# Run\n"}).json("check", code=0)["findings"] == before


def test_an_edit_of_gitignore_is_seen_through_the_cache(box):
    box.commit({".gitignore": "other\n", "a.md": "[x](out/b.md)\n"}).settle()
    assert box.findings() == [("a.md", 1, "link/missing-file")]
    assert box.write({".gitignore": "out\n"}).findings() == [("a.md", 1, "link/ignored-file")]


def test_a_pattern_that_the_team_overrides_says_nothing_of_a_build(box):
    box.commit({"a.md": "![x](img/b.png)\n", "img/a.png": "x"}).commit({".gitignore": "*.png\n"})
    assert box.findings() == box.write({"img/b.png": "x"}).findings() == [("a.md", 1, "link/missing-file")]


def test_a_common_word_in_gitignore_does_not_excuse_a_page_of_that_name(box):
    box.commit({**HUGO, ".gitignore": "cache/\n", "content/a.md": "[x](/cache/)\n"})
    assert box.findings() == [("content/a.md", 1, "link/missing-file")]


def test_a_path_through_a_symlink_does_not_silence_git(box):
    box.commit({".gitignore": "out/\n", "a.md": "[x](out/b.md)\n[y](link/c.md)\n", "d/e": "x", "link": "-> d"})
    assert box.findings() == [("a.md", 1, "link/ignored-file"), ("a.md", 2, "link/missing-file")]


def test_a_suppression_under_the_former_rule_still_holds(box):
    box.commit({".gitignore": "out/\n", "a.md": "[x](out/b.md) <!-- sayso-ignore: link/missing-file -->\n"})
    assert box.findings() == []


def test_a_namesake_without_the_anchor_is_not_proposed(box):
    box.write({"a.md": "[x](ref/cli.md#run)\n[y](ref/cli.md#sign-in)\n", "auth/cli.md": "# Sign in\n"})
    fixes = [finding["fix"] for finding in box.json("check")["findings"]]
    assert ["Did you mean" in fix for fix in fixes] == [False, True]
