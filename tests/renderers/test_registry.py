"""The table of renderers."""

import subprocess
import sys
from pathlib import Path

import pytest

import sayso.renderers
from sayso.base.config import DIALECTS
from sayso.renderers.registry import KINDS, KINDS_BY_NAME

CHECK_AND_LIST_MODULES = "import sys, sayso; sayso.check(sayso.Project(sys.argv[1])); print(*sys.modules)"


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
    command = [sys.executable, "-c", CHECK_AND_LIST_MODULES, box.root]
    modules = set(subprocess.check_output(command, text=True).split())
    loaded = {
        name
        for name in KINDS_BY_NAME
        if any(f"sayso.renderers.{name}.{part}" in modules for part in ("config", "syntax", "links"))
    }
    assert loaded == in_use
