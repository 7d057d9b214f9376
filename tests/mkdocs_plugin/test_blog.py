"""Records that are posts of Material's blog."""

import pytest

from tests.support.documents import canonical, page
from tests.support.sites import SITE, article, build

POSTS = {
    "mkdocs.yml": SITE.replace("search,", "search, blog,"),
    "kb/blog/index.md": page("Blog", role="reference"),
    "kb/blog/posts/old.md": page("Old", "Use FTP.\n\n<!-- more -->\n\nAlways.", role="historical", date="2020-01-01"),
    "kb/blog/posts/new.md": canonical("New", "[files]", supersedes="[old.md]", date="2021-01-01"),
}


def test_a_replaced_post_has_its_notice_on_its_page_and_in_listings(box):
    build(box, POSTS)
    assert "<title>[History] Old" in box.read("site/blog/2020/01/01/old/index.html")
    for place in ("blog/2020/01/01/old", "blog/archive/2020"):
        before_text, _, _ = article(box, place).partition("Use FTP.")
        assert "This page is history" in before_text
        assert '2021/01/01/new/">New</a>' in before_text


@pytest.mark.parametrize("keys", [{"draft": "true", "date": "2022-01-01"}, {"date": "2999-01-01"}])
def test_a_post_that_the_blog_leaves_out_is_not_given_away(box, keys):
    settings = SITE.replace("search,", "search, {blog: {draft_if_future_date: true}},")
    build(box, POSTS | {"mkdocs.yml": settings, "kb/blog/posts/plan.md": page("Zebra", role="draft", **keys)})
    files = [file for file in (box.root / "site").rglob("*") if file.is_file()]
    assert [file for file in files if b"zebra" in file.read_bytes().lower()] == []
    assert "This page is history" in article(box, "blog/2020/01/01/old")
