import pytest

from sayso import Project

BOOK = {
    "book.toml": '[book]\n[output.html.redirect]\n"/old.html" = "b.html#bee"\n',
    "src/SUMMARY.md": "- [A](a.md)\n- [B](./b.md)\n- [Part](part/README.md)\n- [C](part/c.md)\n",
    "src/a.md": "[1](b.md#bee) [2](b.html) [3](part/) [4](part/index.md)\n\n{{#include ../p.md:1}}\n",
    "src/b.md": "# Bee\n\n![1](x.svg) [2](a.md#shared) [3](part/c.html)\n\n```\n{{#include main.rs:main}}\n```\n",
    "src/part/README.md": "[1](c.md) [2](../b.md)\n",
    "src/part/c.md": "[1](index.md) [2](./) [3](../../std/index.html#x)\n",
    "src/main.rs": "// ANCHOR: main\n",
    "src/x.svg": "<svg/>\n",
    "p.md": "## Shared\n",
    "README.md": "[1](src/b.md)\n",
}


def test_a_moved_chapter_is_named_in_each_style(box):
    box.write(BOOK).json("mv", "src/b.md", "src/new/README.md", code=0)
    assert box.read("src/a.md").startswith("[1](new/index.md#bee) [2](new/index.html) [3](part/)")
    assert "- [B](./new/README.md)\n" in box.read("src/SUMMARY.md")
    assert '"/old.html" = "new/index.html#bee"' in box.read("book.toml")
    assert "{{#include ../main.rs:main}}" in box.read("src/new/README.md")
    assert box.read("README.md") == "[1](src/new/README.md)\n"


def test_a_link_to_a_neighbour_of_the_book_keeps_its_aim(box):
    box.write(BOOK).json("mv", "src/part/c.md", "src/c.md", code=0)
    assert box.read("src/c.md") == "[1](part/index.md) [2](./part/) [3](../std/index.html#x)\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("src/b.md", "src/new/README.md"),
        ("src/a.md", "src/part/deep/two words.md"),
        ("src/part", "src/other/part"),
        ("src/part/c.md", "src/c.md"),
        ("p.md", "src/parts/p.md"),
        ("src/main.rs", "listings/main.rs"),
        ("src/x.svg", "src/img/x.svg"),
    ],
)
def test_a_move_breaks_nothing_and_can_be_undone(box, old, new):
    box.write(BOOK).json("mv", old, new, code=0)
    assert box.findings() == []
    box.json("mv", new, old, code=0)
    assert {path: box.read(path) for path in BOOK} == BOOK


def test_damaged_toml_is_a_finding(box):
    box.write(BOOK | {"book.toml": "[book]\ntitle = \n"})
    [finding] = [found for found in box.json("check")["findings"] if found["path"] == "book.toml"]
    assert finding["line"] == 2
    assert "is not valid TOML" in finding["message"]


@pytest.mark.parametrize(
    "config",
    [
        "book = 1\noutput = []\npreprocessor = 2\n",
        "[book]\nsrc = 1\n[output.html]\nsite-url = '//['\nredirect = {a = 1}\n",
        "\ufeff[book]\r\n",
    ],
)
def test_odd_settings_leave_the_defaults(box, config):
    box.write({"book.toml": config, "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": "[1](a.html)\n[2](b.html)\n"})
    assert box.findings() == [("src/a.md", 2, "link/missing-file")]


def test_a_loop_of_includes_ends(box):
    box.write(BOOK | {"p.md": "## Shared {{#include p.md}}\n{{#include src/a.md}}\n", "src/b.md": "# Bee\n"})
    assert box.findings() == []


def test_another_tools_file_is_no_book(box):
    box.write({"book.toml": "isbn = 1\n", "src/notes.md": "text\n"})
    assert Project(box.root).renderers.of("src/notes.md").name != "mdbook"


def test_a_second_edition_leaves_the_sources_to_the_first(box):
    box.write(BOOK | {"print/book.toml": '[book]\nsrc = "../src"\n'})
    assert Project(box.root).renderers.of("src/a.md").config_file == "book.toml"
