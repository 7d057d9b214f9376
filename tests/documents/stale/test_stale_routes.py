"""The marks on the sections that `route` quotes."""

import pytest

from sayso.git import commits
from tests.agents.hooks.test_hooks import CLAUDE, hook
from tests.support.stale import CODE, RENAME_FUNCTION

GUIDE = (
    "# Guide\n\n## Refunds\n\nA refund calls `total_with_tax()`.{}\n\n## Discounts\n\nA discount needs `LATE_FEE`.\n"
)
MARK = {"name": "total_with_tax", "line": 5, "now": "gross_total"}


def marks(box):
    (document,) = box.json("route", "refund or discount")["documents"]
    return [mark for section in document["sections"] for mark in section["stale"]]


def test_a_section_is_marked_until_the_name_is_back(box):
    box.commit(CODE | {"a.md": GUIDE.format("")}).settle()
    assert marks(box) == []
    box.write(RENAME_FUNCTION).settle()
    assert marks(box) == [MARK]
    assert (
        "STALE: that section names what is gone: `total_with_tax` (now `gross_total`)."
        in box.run("route", "refund").output
    )
    box.write({"src/shop/other.py": "def total_with_tax(): ...\n"}).settle()
    assert marks(box) == []


@pytest.mark.parametrize(
    ("comment", "change", "expected"),
    [
        (" <!-- sayso-ignore: stale/symbol -->", {}, []),
        ("", {"sayso.toml": '[rules]\n"stale/symbol" = "off"\n'}, []),
        ("", {"$": "sayso check --suppress-all"}, [MARK]),
    ],
)
def test_suppressions(box, comment, change, expected):
    box.commit(CODE | {"a.md": GUIDE.format(comment)}).commit(RENAME_FUNCTION)
    assert marks(box.write(change)) == expected


def test_neither_the_prompt_hook_nor_a_warm_route_reads_history(box, monkeypatch):
    box.commit(CODE | {"a.md": GUIDE.format("")}).commit(RENAME_FUNCTION).settle()
    with monkeypatch.context() as patch:
        patch.delattr(commits, "commits_between")
        assert "a.md" in str(hook(box, "claude", CLAUDE["prompt"] | {"prompt": "refund or discount"}))
    box.run("check")
    monkeypatch.delattr(commits, "commits_between")
    monkeypatch.delattr(commits, "files_at")
    assert marks(box) == [MARK]
