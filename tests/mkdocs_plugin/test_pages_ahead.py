"""A single build makes its pages while MkDocs renders, and must come to the same site as any other."""

import subprocess
import sys

import pytest

from tests.support.documents import page
from tests.support.sites import build


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("links_to_code", [True, False])
def test_the_site_is_that_of_a_build_which_makes_all_pages_first(box, links_to_code):
    body = "See [the code](../src/auth/login.py)." if links_to_code else "See nothing."
    build(box, {"kb/guide.md": page("Guide", role="reference") + f"\n{body}\n"})
    command = [sys.executable, "-m", "mkdocs", "build", "--dirty", "--site-dir", "eager"]
    subprocess.run(command, cwd=box.root, capture_output=True, check=True)
    assert files_of(box.root / "site") == files_of(box.root / "eager")
    assert (box.root / "site/sayso/files/index.html").exists() == links_to_code


def test_a_check_that_cannot_run_stops_the_build_with_its_reason(box):
    settings = 'version = 1\n[schemas]\n"kb/**" = "absent.json"\n'
    log = build(box, {"sayso.toml": settings}, succeeds=False)
    assert "the schema `absent.json`" in log
    assert "Traceback" not in log
    assert "Error reading page" not in log
