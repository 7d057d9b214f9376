"""Which folders are Sphinx sites, what stays unchecked and what settles it, and bad input."""

import pytest

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project

MYST = 'extensions = ["myst_parser"]\n'


def verdicts(box, config, page, *, stated="", files=()):
    box.write({"docs/conf.py": config, "docs/index.md": page, **dict(files)})
    box.write({"sayso.toml": f'[generator."docs/conf.py"]\n{stated}\n'})
    return [reference.verdict for reference in ProjectLinks(Project(box.root)) if reference.link.written]


def answers(found):
    return ["unchecked" if verdict.unchecked else "dead" if verdict.problem else "sound" for verdict in found]


@pytest.mark.parametrize(
    ("config", "index", "is_site"),
    [
        (MYST, "# A\n", True),
        ("extensions = []\nif html:\n    extensions.extend(('myst_nb',))\n", "# A\n", True),
        ("from shared import *\n", "```{toctree}\n```\n", True),
        ("extensions = [\n    # 'myst_parser',\n]\n", "# A\n", False),
        ("PORT = = 80\n", "# A\n", False),
    ],
)
def test_detection(box, config, index, is_site):
    box.write({"docs/conf.py": config, "docs/index.md": index})
    assert (Project(box.root).renderers.of("docs/index.md").name == "sphinx") == is_site
    assert box.findings() == []


def test_the_configuration_is_not_run(box):
    box.write({"docs/conf.py": f"{MYST}open({str(box.root / 'ran')!r}, 'w')\n", "docs/index.md": "[a](index.md)\n"})
    assert box.findings() == []
    assert not (box.root / "ran").exists()


@pytest.mark.parametrize(
    ("config", "page", "stated", "settled"),
    [
        ("myst_heading_anchors = depth()", "## A & b\n[x](#a--b)", "myst_heading_anchors = 2", "sound"),
        ("myst_heading_slug_func = slug", "## A & b\n[x](#a_b)", 'myst_heading_slug_func = "github"', "dead"),
        ("intersphinx_mapping = {'py': ('u', None)}", "{ref}`tut-os`", 'extra_targets = ["tut-*"]', "sound"),
        ("extensions.append('own')", "{ref}`made-up`", "extra_targets = []", "dead"),
        ("page.write(f'({name})=')", "[x](run.md)", 'extra_targets = ["run.md"]', "sound"),
        ("myst_url_schemes = schemes()", "[x](wiki:A)", 'myst_url_schemes = ["https"]', "dead"),
        ("", '<a href="a/">x</a>', 'builder = "dirhtml"', "sound"),
    ],
)
def test_the_setting_that_the_advice_names_settles_a_link(box, config, page, stated, settled):
    files = {"docs/a.md": "# A\n"}
    [verdict] = verdicts(box, MYST + config, page, files=files)
    assert verdict.unchecked
    assert stated.partition(" ")[0] in verdict.detail
    assert answers(verdicts(box, MYST + config, page, stated=stated, files=files)) == [settled]


def test_autodoc_leaves_only_its_own_names_unchecked(box):
    config = 'extensions = ["myst_parser", "sphinx.ext.autodoc"]\n'
    page = "[a](#shop.Cart) [b](#Cart) {ref}`in-docstring` {ref}`nowhere` [c](#nowhere)\n"
    found = verdicts(box, config, page, files={"shop.py": '"""\n.. _in-docstring:\n"""\n'})
    assert answers(found) == ["unchecked"] * 3 + ["dead"] * 2


@pytest.mark.parametrize("reference", ["{ref}`instal`", "[a](instal)"])
def test_a_missing_label_is_named_with_the_nearest(box, reference):
    [verdict] = verdicts(box, MYST, f"(install)=\n# A\n{reference}\n")
    assert verdict.detail == "The site has no label `instal`. The nearest is `install`."


@pytest.mark.parametrize("damage", ["x = (", "x = '\0'", "x = " + "[" * 5000])
def test_a_damaged_configuration_is_a_finding(box, damage):
    box.write({"docs/conf.py": MYST + damage, "docs/index.md": "# A\n"})
    assert [path for path, _, _ in box.findings()] == ["docs/conf.py"]


@pytest.mark.parametrize(
    "config",
    [
        "exclude_patterns = 3\nsource_suffix = None\nmyst_heading_anchors = 'x'\nintersphinx_mapping = [1]",
        "exclude_patterns = ['[z-a]', '[', '*a' * 50, '" + "*a" * 50 + "', '']\nmyst_url_schemes = {**other, 1: 2}",
        "extensions += extensions\n" * 100,
        "x = " + " + ".join(["[1]"] * 900),
        "rediraffe_redirects = 'redirects.txt'\nhtml_static_path = ['../../..', '/']",
    ],
    ids=["types", "patterns", "doubling", "long sum", "paths"],
)
def test_odd_settings(box, config):
    assert answers(verdicts(box, MYST + config, "[a](index.md) [b](gone.md)\n")) == ["sound", "dead"]


@pytest.mark.parametrize(
    "text",
    [
        "```{include} index.md\n```\n```{include} a.rst\n:start-line: x\n:end-line: -99\n```\n",
        "---\nmyst: [1]\n---\n```{toctree}\n---\n```\n```{figure}\n```\n{ref}``` {doc}`<>`\n",
        "{a}`" * 20_000,
        "> " * 20_000 + "\n" + "{#" * 20_000 + "\n" + "](a:" * 20_000,
        "```{eval-rst}\n" + ":a" * 20_000 + "\n.. " + "a:" * 20_000 + "\n```\n",
    ],
    ids=["loop", "empty", "roles", "openings", "rst"],
)
def test_odd_pages(box, text):
    files = {"docs/a.rst": ".. include:: a.rst\n", "docs/b.ipynb": '{"cells": [1]}', "docs/c.ipynb": "{"}
    box.write({"docs/conf.py": 'extensions = ["myst_nb"]\n', "docs/index.md": text, **files})
    box.write({"docs/z.md": "{ref}`gone`\n"})
    findings = box.findings()
    assert ("docs/z.md", 1, "link/missing-file") in findings
    assert not [rule for _, _, rule in findings if "unreadable" in rule]


def test_bom_and_crlf(box):
    page = "\ufeff(top-label)=\r\n# A\r\n\r\n```{toctree}\r\nindex\r\ngone\r\n```\r\n{ref}`top-label`\r\n"
    assert answers(verdicts(box, "\ufeff" + MYST.replace("\n", "\r\n"), page)) == ["sound", "dead", "sound"]


AUTODOC = 'extensions = ["myst_parser", "sphinx.ext.autodoc"]\n'
PACKAGE = {
    "src/shop/__init__.py": "from other import Base, Till\nclass Cart:\n    def add(self): ...\nclass Bag(Base): ...\n",
    "src/shop/prices.py": "pass\n",
}
INHERITED = {"docs/api.rst": ".. automodule:: shop\n   :inherited-members:\n"}


@pytest.mark.parametrize(
    ("name", "files", "answer"),
    [
        ("shop.Cart.add", {}, "unchecked"),
        ("shop.prices", {}, "unchecked"),
        ("shop.Cart.gone", {}, "dead"),
        ("#shop.Gone", {}, "dead"),
        ("Cart.gone", {}, "dead"),
        ("api.rst#shop.Gone", INHERITED, "dead"),
        ("other.gone", {}, "unchecked"),
        ("shop.Till.gone", {}, "unchecked"),
        ("shop.Bag.gone", {}, "dead"),
        ("shop.Bag.gone", INHERITED, "unchecked"),
        ("shop.Cart.gone", INHERITED, "dead"),
        ("shop.gone", {"src/fast.pyx": "pass\n"}, "unchecked"),
        ("shop.gone", {"src/shop/prices.py": "from other import *\n"}, "unchecked"),
        ("shop.gone", {"docs/api.rst": ".. py:function:: gone(a)\n"}, "unchecked"),
        ("shop.Bag.gone", {"docs/api.rst": ".. autoclass:: shop.Bag\n   :members: add, gone\n"}, "unchecked"),
    ],
)
def test_python_names(box, name, files, answer):
    assert answers(verdicts(box, AUTODOC, f"[]({name})\n", files=PACKAGE | files)) == [answer]


def test_the_advice_on_python_names_settles_them(box):
    [verdict] = verdicts(box, AUTODOC, "[](shop.Cart)\n", files=PACKAGE)
    assert "Python objects" in verdict.detail
    assert answers(verdicts(box, AUTODOC, "[](shop.Cart)\n", stated='extra_targets = ["shop.*"]')) == ["sound"]


def test_a_near_miss_of_a_heading_is_no_object_unless_the_sources_have_it(box):
    page = "# A\n## html_path\n## Car\n[a](#html_pathqz) [b](#Cart)\n"
    assert answers(verdicts(box, AUTODOC, page, files=PACKAGE)) == ["dead", "unchecked"]


@pytest.mark.parametrize(("ignored", "answer"), [("build/\n", "unchecked"), ("other/\n", "dead")])
def test_static_files_that_are_build_output(box, ignored, answer):
    config = MYST + 'html_static_path = ["../build/app"]\nrediraffe_redirects = {"try": "_static/lab/index"}\n'
    found = verdicts(box, config, '<a href="_static/lab/index.html">a</a>\n', files={".gitignore": ignored})
    assert answers(found) == [answer] * 2


def test_the_class_external(box):
    config = MYST + 'myst_enable_extensions = ["attrs_inline"]\n'
    page = "[a](mine){.external} [b](mine){#b .external} [c](mine){.other}\n"
    assert answers(verdicts(box, config, page)) == ["unchecked", "unchecked", "dead"]


def test_the_builder_may_be_named_beside_the_configuration(box):
    files = {"docs/a.md": "# A\n", "docs/.readthedocs.yaml": "sphinx:\n  builder: dirhtml\n"}
    assert answers(verdicts(box, MYST, '<a href="a/">x</a>\n', files=files)) == ["sound"]


def test_the_depth_of_section_labels(box):
    config = 'extensions = ["myst_parser", "sphinx.ext.autosectionlabel"]\nautosectionlabel_maxdepth = 2\n'
    page = "# One\n## Two\n### Three\n{ref}`one` {ref}`two` {ref}`three`\n"
    assert answers(verdicts(box, config, page)) == ["sound", "sound", "dead"]
