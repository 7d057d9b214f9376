"""`sayso mv` rewrites each reference of a Sphinx site in the style in which it was written, or lists it."""

import pytest

INDEX = """\
```{toctree}
guide/a
Title <guide/a.md>
```
[1](guide/a.md#a) [2](guide/a) [3](/guide/a.md) [4](project:guide/a.md) <project:guide/a.md> [5](start) [6](#start)
{doc}`guide/a` {doc}`Title </guide/a>` {ref}`start` <a href="guide/a.html#a">7</a>

```{card}
:link: guide/a
:link-type: doc
```
```{include} ../notes/part.md
:relative-images:
```
"""
PAGE = """\
(start)=
# A

[up](../index.md) {doc}`../index` {download}`../../setup.py` <img src="../_static/logo.png">

```{figure} plot.*
```
```{literalinclude} ../../setup.py
```
```{include} /../notes/words.txt
```
"""
SITE = {
    "docs/conf.py": (
        'extensions = ["myst_nb"]\nhtml_static_path = ["_static"]\nrediraffe_redirects = {"é.md": "guide/a.md"}\n'
        'root_doc = "index"\nhtml_logo = "_static/logo.png"\nhtml_favicon = "https://example.org/a.ico"\n'
    ),
    "docs/index.md": INDEX,
    "docs/guide/a.md": PAGE,
    "docs/guide/plot.svg": "<svg/>",
    "docs/old.rst": ".. toctree::\n\n   guide/a\n\nSee :doc:`it <guide/a>`.\n",
    "docs/_static/logo.png": "png",
    "notes/part.md": "![photo](photo.png) [a](guide/a.md)\n",
    "notes/photo.png": "png",
    "notes/words.txt": "Words.\n",
    "setup.py": "pass\n",
}


def test_references_to_a_page_keep_their_style(box):
    assert box.write(SITE).json("mv", "docs/guide/a.md", "docs/b.md", code=0)["undecided"] == []
    for path in ("docs/index.md", "docs/old.rst", "docs/conf.py", "notes/part.md"):
        assert box.read(path) == SITE[path].replace("guide/a", "b")
    expected = PAGE.replace("(../", "(").replace("`../", "`").replace('"../', '"').replace(" ../", " ")
    assert box.read("docs/b.md") == expected.replace("plot.*", "guide/plot.*")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("docs/guide/a.md", "docs/deep/er/New page.md"),
        ("docs/index.md", "docs/guide/home.md"),
        ("docs/old.rst", "docs/guide/old.rst"),
        ("docs/guide", "docs/manual/one"),
        ("docs/guide/plot.svg", "docs/chart.svg"),
        ("docs/_static/logo.png", "docs/_static/img/brand.png"),
        ("notes/part.md", "notes/deep/piece.md"),
        ("notes/photo.png", "photo.png"),
        ("notes", "shared/notes"),
        ("docs", "site/source"),
    ],
)
def test_there_and_back(box, old, new):
    assert box.write(SITE).findings() == []
    box.json("mv", old, new, code=0)
    assert box.findings() == []
    box.json("mv", new, old, code=0)
    assert {path: box.read(path) for path in SITE} == SITE


def test_a_notebook_that_names_the_page_is_listed(box):
    notebook = '{"cells": [{"cell_type": "markdown", "source": [\n"[a](guide/a.md)"\n]}]}\n'
    box.write({**SITE, "docs/plots.ipynb": notebook})
    [note] = box.json("mv", "docs/guide/a.md", "docs/b.md", code=0)["undecided"]
    assert note["path"] == "docs/plots.ipynb"
    assert "Line 2" in str(note)
    assert box.read("docs/plots.ipynb") == notebook


def test_references_to_a_page_that_leaves_the_site_are_listed(box):
    notes = box.write(SITE).json("mv", "docs/guide/a.md", "a.md", code=0)["undecided"]
    assert {"docs/index.md", "docs/old.rst"} <= {note["path"] for note in notes}


def test_the_logo_is_followed(box):
    box.write(SITE).json("mv", "docs/_static/logo.png", "docs/_static/brand.png", code=0)
    assert 'html_logo = "_static/brand.png"' in box.read("docs/conf.py")


def test_moving_the_default_root_document_is_listed(box):
    config = 'extensions = ["myst_parser"]\n'
    box.write({"docs/conf.py": config, "docs/index.md": "# A\n"})
    [note] = box.json("mv", "docs/index.md", "docs/home.md", code=0)["undecided"]
    assert note["path"] == "docs/conf.py"
    assert box.read("docs/conf.py") == config
    assert box.findings() == [("docs/conf.py", 1, "link/missing-file")]
