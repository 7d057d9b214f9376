"""Records that are posts of Material's blog."""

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


def test_a_post_that_the_blog_leaves_out_is_not_given_away(box):
    build(box, POSTS | {"kb/blog/posts/plan.md": page("Zebra", role="draft", draft="true", date="2022-01-01")})
    files = [file for file in (box.root / "site").rglob("*") if file.is_file()]
    assert [file for file in files if b"zebra" in file.read_bytes().lower()] == []


def test_an_excluded_post_has_its_notice_in_listings(box):
    post = page("Telnet", "Use telnet.", date="2019-01-01")
    build(box, POSTS | {"sayso.toml": 'kb = ["kb"]\nexclude = ["telnet.md"]\n', "kb/blog/posts/telnet.md": post})
    for place in ("blog/2019/01/01/telnet", "blog/archive/2019"):
        before_text, _, _ = article(box, place).partition("Use telnet.")
        assert before_text.count("It is not known whether this page holds") == 1
