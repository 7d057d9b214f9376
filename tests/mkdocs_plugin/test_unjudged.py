"""Pages that MkDocs builds from a governed folder, and that Sayso does not read."""

import pytest

from tests.support.documents import page
from tests.support.sites import SITE, article, build

EXCLUDED = {"sayso.toml": 'kb = ["kb"]\nexclude = ["kb/attic"]\n'}
RECORD = {"kb/attic/0007-mail-template.md": page("Mail", "Use Jinja.", role="historical")}


@pytest.mark.parametrize("cause", [EXCLUDED, {".gitignore": "attic\n"}, {"kb/attic/sayso.toml": "kb = []\n"}])
def test_an_unread_record_is_marked_throughout_and_is_a_gap_in_health(box, cause):
    build(box, RECORD | cause)
    before_text, _, after_text = article(box, "attic/0007-mail-template").partition("Use Jinja.")
    assert "It is not known whether this page holds" in before_text
    assert "Unchecked: may not be in force" in after_text
    health = article(box, "sayso/health")
    assert "Cannot tell" in health
    assert "Nothing was checked in 1 published page" in health


def test_a_template_and_an_unpublished_page_are_no_gap(box):
    files = {"mkdocs.yml": SITE + "exclude_docs: 0007-*\n", "kb/attic/0000-use-this-template.md": page("Title")}
    build(box, RECORD | EXCLUDED | files)
    assert "This page is a template" in article(box, "attic/0000-use-this-template")
    assert "Nothing was checked" not in article(box, "sayso/health")


def test_a_second_copy_behind_a_symlink_does_not_pass_for_a_record(box):
    box.write(RECORD)
    (box.root / "kb/latest").symlink_to("attic")
    build(box)
    assert "This page is history" in article(box, "attic/0007-mail-template")
    assert "It is not known whether this page holds" in article(box, "latest/0007-mail-template")
