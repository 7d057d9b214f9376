"""Fixtures, vendored code and templates do not fail a run, and nothing else is spared."""

import pytest

BROKEN = "[x](nowhere.md)\n"
HOME = {"README.md": "# Home\n"}
MANY_INPUTS = {f"tests/{number}.md": "x\n" for number in range(20)}
MKDOCS = {"mkdocs.yml": "site_name: S\ndocs_dir: pages\n", "pages/index.md": "# Home\n"}


def blamed(box, *args):
    return sorted({path for path, *_ in box.findings(*args)})


@pytest.mark.parametrize(
    ("path", "place", "kind", "others"),
    [
        ("pkg/parse/testdata/a.md", "pkg/parse/testdata", "test fixtures", {}),
        ("docs/tool/testdata/a.md", "docs/tool/testdata", "test fixtures", {}),
        ("tests/fixtures/site/README.md", "tests/fixtures", "test fixtures", {}),
        ("spec/fixtures/a.mdx", "spec/fixtures", "test fixtures", {}),
        ("src/__snapshots__/a.md", "src/__snapshots__", "test fixtures", {}),
        ("src/test/resources/a.md", "src/test/resources", "test fixtures", {}),
        ("tests/lists/input.md", "tests", "test fixtures", {}),
        ("test/a.md", "test", "test fixtures", {f"test/{number}.md": "x\n" for number in range(19)}),
        ("tests/fixtures/a.md", "tests/fixtures", "test fixtures", {"sayso.toml": 'dialect = "obsidian"\n'}),
        ("tests/blog/docs/a.md", "tests", "test fixtures", MANY_INPUTS),
        ("tests/book/docs/README.md", "tests", "test fixtures", MANY_INPUTS | {"tests/book/mkdocs.yml": "a: b\n"}),
        ("lib/site_template/a.md", "lib/site_template", "templates", {}),
        ("vendor/lib/README.md", "vendor", "vendored", {}),
        ("src/third_party/zlib/doc/a.md", "src/third_party", "vendored", {}),
        ("deps/zlib/README.md", "deps/zlib", "vendored", {"deps/zlib/LICENSE": "x"}),
        ("{{cookiecutter.name}}/README.md", "{{cookiecutter.name}}", "templates", {}),
        ("create-app/template-vue/README.md", "create-app/template-vue", "templates", {}),
        ("cli/templates/basic/README.md", "cli/templates", "templates", {}),
        ("lib/z/a.md", "lib/z", "vendored", {".gitattributes": "\ufefflib/z/** linguist-vendored\r\n"}),
        (
            "api/a.md",
            "api/[ab].md",
            "generated",
            {"api/.gitattributes": "*.md text\n[ab].md linguist-generated=true\n"},
        ),
        ("a b/a.md", "a b", "generated", {".gitattributes": '"a b/*" linguist-generated\n'}),
    ],
)
def test_what_is_spared_is_counted_and_named(box, path, place, kind, others):
    report = box.write(HOME | others | {path: BROKEN}).json("check", code=0)
    [spared] = report["spared"]
    assert (spared["path"], spared["kind"], spared["findings"]) == (place, kind, 1)
    assert (report["findings"], report["checked"]) == ([], {"documents": 1, "links": 0})


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("tests/README.md", MANY_INPUTS),
        ("tests/docs/writing.md", MANY_INPUTS),
        ("tests/e2e/debugging.md", {}),
        ("tests/fixtures/README.md", {}),
        ("third_party/README.md", {}),
        ("docs/testing/fixtures.md", {}),
        ("docs/tests/fixtures/scopes.md", {}),
        ("docs/vendor/portal.md", {}),
        ("docs/templates/syntax.md", {}),
        ("spec/resources/user.md", {}),
        ("packages/template/docs/usage.md", {}),
        ("deps/ours/README.md", {}),
        (".github/ISSUE_TEMPLATE/bug.md", {}),
        ("pages/testdata/a.md", MKDOCS),
        ("pages/cli.md", MKDOCS | {".gitattributes": "pages/cli.md linguist-generated\n"}),
        ("vendor/acme/terms.md", {".obsidian/app.json": "{}"}),
        ("rules/fixtures/a.md", {"sayso.toml": 'kb = ["rules"]\n'}),
        ("tests/fixtures/a.md", {"sayso.toml": 'always_check = ["tests/**"]\n'}),
        ("vendor/ours/a.md", {".gitattributes": "vendor/ours/** -linguist-vendored\n"}),
        ("lib/a.md", {".gitattributes": "lib/** linguist-generated\nlib/a.md linguist-generated=false\n"}),
        ("a.md", {".gitattributes": "* linguist-vendored\n*.md linguist-generated\n"}),
        ("a.md", {".gitattributes": "{a,b}" * 20 + " linguist-vendored\n"}),
        ("docs/a.md", {".gitattributes": "docs/* linguist-vendored\n"}),
        ("a.md", {".gitattributes": '# a.md linguist-vendored\n[ linguist-vendored\n"\n'}),
    ],
)
def test_a_real_document_is_checked(box, path, others):
    assert (path, 1, "link/missing-file") in box.write(HOME | others | {path: BROKEN}).findings()


def test_every_rule_spares_and_so_does_a_site_among_the_fixtures(box):
    files = {
        "testdata/a.md": "---\n: [\n---\n```\n",
        "testdata/binary.md": b"text\0\xff\0\0",
        "testdata/skills/x/SKILL.md": "No front matter.\n",
        "testdata/site/mkdocs.yml": "site_name: S\nnav: [gone.md]\n",
        "testdata/site/docs/index.md": BROKEN,
        "testdata/bad/mkdocs.yml": "nav: [\n",
    }
    report = box.write(HOME | files).json("check", "--strict", code=0)
    assert [renderer["name"] for renderer in report["renderers"]] == ["github"]
    assert len(blamed(box, "testdata")) == len(files)


def test_a_named_path_is_checked(box):
    box.write({"lib/README.md": "# Lib\n", "lib/tests/fixtures/a.md": BROKEN, "lib/tests/fixtures/b.md": BROKEN})
    assert blamed(box, ".") == blamed(box, "lib") == []
    assert blamed(box, "lib/tests/fixtures/a.md") == ["lib/tests/fixtures/a.md"]
    assert len(blamed(box, "lib/tests/fixtures")) == len(blamed(box, "lib/tests")) == 2


def test_a_fixture_that_a_page_includes_is_checked_there(box):
    box.write(
        {
            "mkdocs.yml": "site_name: S\nmarkdown_extensions: [pymdownx.snippets]\n",
            "docs/index.md": '--8<-- "testdata/a.md"\n',
            "testdata/a.md": BROKEN,
        }
    )
    assert blamed(box) == ["testdata/a.md"]


def test_a_link_into_a_fixture_is_still_judged(box):
    assert blamed(box.write({"README.md": "[x](testdata/a.md#two)\n", "testdata/a.md": "# One\n"})) == ["README.md"]


def test_fix_leaves_a_fixture_alone(box):
    box.write(HOME | {"testdata/a.md": "[x](B.md)\n", "testdata/b.md": "# B\n"}).run("check", "--fix")
    assert box.read("testdata/a.md") == "[x](B.md)\n"


def test_suppressions_of_spared_findings_are_not_unused(box):
    box.write(HOME | {"testdata/a.md": BROKEN, "$": "sayso check --suppress-all testdata"})
    assert box.json("check", "--strict", code=0)["suppressed"] == 1


def test_with_only_fixtures_there_is_nothing_to_check(box):
    result = box.write({"testdata/a.md": BROKEN}).run("check")
    assert (result.exit_code, result.output.split("\n")[0]) == (3, "No document was checked.")
