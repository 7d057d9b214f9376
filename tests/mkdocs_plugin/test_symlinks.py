"""Records that reach the site through a symlink to their folder."""

from tests.support.documents import page
from tests.support.sites import SITE, article, build

FILES = {"mkdocs.yml": SITE.replace("docs_dir: kb", "docs_dir: docs")}


def test_records_behind_a_symlink_in_docs_dir_are_marked(box):
    box.write({"docs/index.md": page("Home"), "docs/guide.md": page("Guide", "See [tokens](adr/0001-jwt.md).")})
    (box.root / "docs/adr").symlink_to("../kb")
    build(box, FILES)
    assert "This page is history" in article(box, "adr/0001-jwt")
    assert '<a href="../adr/0001-jwt/">tokens <span class="sayso-mark sayso-history">' in article(box, "guide")
    assert "(adr/0002-sessions.md)" in box.read("site/llms.txt")


def test_docs_dir_may_itself_be_a_symlink(box):
    (box.root / "docs").symlink_to("kb")
    build(box, FILES)
    assert "This page is history" in article(box, "0001-jwt")
