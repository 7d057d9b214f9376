"""The demo, the tutorial and the examples on every other page, run as they are written."""

import shutil

import pytest

from tests.support import transcripts
from tests.support.sandbox import REPOSITORY

TUTORIAL = REPOSITORY / "kb/tutorial.md"
README = REPOSITORY / "README.md"
PAGES = sorted(page for page in REPOSITORY.glob("kb/*.md") if "```console" in page.read_text(encoding="utf-8"))
PAGES.remove(TUTORIAL)


def new_shop(home):
    return shutil.copytree(REPOSITORY / "examples/shop", home / "shop")


@pytest.fixture(scope="module")
def tutorial_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("tutorial")
    transcripts.assert_examples_hold(TUTORIAL.read_text(encoding="utf-8"), new_shop(home))
    return home


def test_the_tutorial_ends_with_a_site_that_marks_history(tutorial_home):
    page = (tutorial_home / "shop/site/0002-server-side-sessions/index.html").read_text(encoding="utf-8")
    assert "historical" in page.lower()
    assert "0004-sessions-last-eight-hours/" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_real_output(page, tutorial_home, tmp_path):
    shop = shutil.copytree(tutorial_home / "shop", tmp_path / "shop")
    transcripts.assert_examples_hold(page.read_text(encoding="utf-8"), shop)


def test_the_readme_shows_real_output(tmp_path):
    transcripts.assert_examples_hold(README.read_text(encoding="utf-8"), new_shop(tmp_path))


def test_the_demo_leads_to_the_successor_and_repairs_the_link(tmp_path):
    (tmp_path / "here").mkdir()
    output = transcripts.run(f"bash '{REPOSITORY}/examples/demo.sh' && echo finished", tmp_path / "here")
    in_order = [
        "## docs/adr/0002-server-side-sessions.md",
        "[link/wrong-case]",
        "Fixed README.md",
        "No faults",
        "finished",
    ]
    positions = [output.index(text) for text in in_order]
    assert positions == sorted(positions)


def test_a_wrong_example_is_noticed():
    assert transcripts.is_same("a\n...\nRecorded as 0123456789ab.\n", "a\nb\nc\nRecorded as ba9876543210.\n")
    assert not transcripts.is_same("a\n", "a\nb\n")
    assert not transcripts.is_same("1 error\n...\n", "2 errors\nmore\n")
