"""The table of renderers."""

import subprocess
import sys
from pathlib import Path

import pytest

import sayso.renderers
from sayso.base.config import DIALECTS
from sayso.renderers.registry import KINDS, KINDS_BY_NAME

CHECK_AND_LIST_MODULES = "import sys, sayso; sayso.check(sayso.Project(sys.argv[1])); print(*sys.modules)"


def loaded_parts(box):
    """Each module of a renderer's folder that `check` imports, apart from `renderer.py`."""
    command = [sys.executable, "-c", CHECK_AND_LIST_MODULES, box.root]
    modules = subprocess.check_output(command, text=True).split()
    paths = [tuple(name.split(".")[2:]) for name in modules if name.startswith("sayso.renderers.")]
    return {path for path in paths if len(path) == 2 and path[1] != "renderer"}


def test_the_table_lists_every_folder_and_every_dialect():
    package = Path(sayso.renderers.__file__).parent
    folders = {module.parent.name for module in package.glob("*/renderer.py")}
    assert set(KINDS_BY_NAME) == folders == set(DIALECTS)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.NAME)
def test_a_default_renderer_is_of_its_kind(kind):
    assert kind.default("docs").name == kind.NAME


@pytest.mark.parametrize(("files", "in_use"), [({}, set()), ({"docs/.obsidian/app.json": "{}"}, {"obsidian"})])
def test_only_a_renderer_in_use_is_loaded(box, files, in_use):
    box.write({"docs/a.md": "[x](b.md)\n", **files})
    assert {name for name, _ in loaded_parts(box)} == in_use


# Each comes with the renderers that may load a module or two to tell that the file is not theirs.
UNRELATED = [
    ({"config.toml": "[["}, set()),
    ({"config.yaml": "port: [", "static/a.css": "a {}"}, set()),
    ({"config.yaml": "markup: [", "static/a.css": "a {}"}, {"hugo"}),
    ({"config.json": "{", "content/a.txt": "Text."}, set()),
    ({"config/app.toml": "[["}, set()),
    ({"config/_default/config.toml": "[["}, {"hugo"}),
    ({"conf.py": "def ("}, set()),
    ({"docs.json": "{"}, set()),
    ({"docs.json": '{"navigation": [,'}, {"mintlify"}),
    ({"_config.yml": "port: 1"}, {"jekyll"}),
    ({"_config.yml": "port: ["}, {"jekyll"}),
    ({"astro.config.mjs": "export default {}"}, set()),
    ({"astro.config.mjs": b"\xff\x00\x81"}, set()),
]


@pytest.mark.parametrize(("files", "asked"), UNRELATED, ids=str)
def test_another_programs_file_costs_little_and_gets_no_finding(box, files, asked):
    box.write({"a.md": "[x](a.md)\n", **files})
    assert box.findings() == []
    parts = loaded_parts(box)
    assert {name for name, _ in parts} - {"generic"} == asked
    assert not {(name, part) for name in asked for part in ("syntax", "links")} & parts


LONG = 200_000


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "site_name: A\nmarkdown_extensions: [attr_list]\n", "docs/a.md": "*a*{" + " " * LONG + "#a\n"},
        {".obsidian/app.json": "{}", "a.md": "Text ^id" + " " * LONG + "more\n"},
        {"hugo.toml": "\n", "content/a.md": "Text.\n", "layouts/shortcodes/a.html": '"a" ' * LONG},
    ],
    ids=["mkdocs", "obsidian", "hugo"],
)
def test_a_very_long_line_is_read_to_its_end(box, files):
    assert not [rule for _, _, rule in box.write(files).findings() if rule.startswith(("link/", "file/"))]
