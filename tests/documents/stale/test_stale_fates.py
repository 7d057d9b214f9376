"""What a finding says became of a name, what `--fix` makes of that, and who hears of it."""

import pytest

from tests.support.stale import CODE, INVOICE, MOVE_INVOICE, RENAME_FUNCTION, after, stale

RENAME_TARGET = {"Makefile": CODE["Makefile"].replace("seed", "sow")}


def test_a_finding_names_the_commit_and_the_new_name(box):
    box.commit(CODE | {"a.md": "See `src/shop/invoice.py`.\n"}).write(MOVE_INVOICE)
    box.write({"$": "git add --all && git commit --message 'Call it a bill'"})
    commit, date = box.git("log", "-1", "--format=%H %cs").split()
    (finding,) = box.commit({"b.txt": "Later\n"}).json("check", code=0)["findings"]
    assert finding["message"] == (
        f'`src/shop/invoice.py` no longer exists. It was renamed on {date}, in {commit[:9]} ("Call it a bill").'
    )
    assert (finding["severity"], finding["column"], finding["fix"]) == ("warning", 6, "Write `src/shop/bill.py`.")


def test_a_symbol_that_moved_and_then_went_is_dated_by_its_going(box):
    box.commit(CODE | {"a.md": "Call `total_with_tax()`.\n"}).commit(MOVE_INVOICE).commit({"src/shop/bill.py": "\n"})
    (finding,) = box.json("check")["findings"]
    assert "`src/shop/bill.py`" in finding["message"]
    assert box.git("rev-parse", "HEAD")[:9] in finding["message"]


@pytest.mark.parametrize("commit", [True, False], ids=["committed", "uncommitted"])
@pytest.mark.parametrize(
    ("old", "change", "new"),
    [
        ("`src/shop/invoice.py:3`", MOVE_INVOICE, "`src/shop/bill.py:3`"),
        ("`../src/shop/invoice.py`", MOVE_INVOICE, "`../src/shop/bill.py`"),
        ("`shop/invoice.py`", MOVE_INVOICE, "`shop/bill.py`"),
        ("`tools/`", {"$": "mv tools helpers"}, "`helpers/`"),
        ("`total_with_tax(rows)`", RENAME_FUNCTION, "`gross_total(rows)`"),
        ("`make -s seed`", RENAME_TARGET, "`make -s sow`"),
    ],
)
def test_fix_follows_a_rename(box, old, change, new, commit):
    after(box, f"Use {old} now.", change, commit=commit)
    assert stale(box, "--fix") == []
    assert box.read("docs/guide.md") == f"Use {new} now.\n"


def test_fix_follows_a_chain_of_renames(box):
    after(box, "`src/shop/invoice.py`", MOVE_INVOICE)
    box.commit({"$": "git mv src/shop/bill.py src/bill.py"}).run("check", "--fix")
    assert box.read("docs/guide.md") == "`src/bill.py`\n"


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("`src/shop/invoice.py`", MOVE_INVOICE | {"src/shop/receipt.py": INVOICE}),
        ("`src/shop/other.py`", {"src/shop/other.py": "", "src/shop/new.py": "\n"}),
        ("`total_with_tax()`", {"src/shop/invoice.py": "def largest_row(rows):\n    return max(rows)\n"}),
        ("`LATE_FEE`", {"src/shop/invoice.py": INVOICE.replace("LATE_FEE", "MOST_ROWS")}),
        ("`make seed`", {"Makefile": "sow:\n\t./sow\nplant:\n\t./sow\n"}),
    ],
)
def test_fix_leaves_what_has_no_one_answer(box, text, change):
    assert len(after(box, text, change)) == 1
    assert box.json("check", "--fix")["fixed"] == []


def test_instructions_get_one_finding_under_the_released_name(box):
    after(box, "Totals are in `src/shop/invoice.py`.", MOVE_INVOICE, document="AGENTS.md")
    (finding,) = box.json("check")["findings"]
    assert (finding["rule"], finding["fix"]) == ("agent/dead-path", "Write `src/shop/bill.py`.")


def test_a_changed_file_as_the_scope(box):
    after(box, "Call `total_with_tax()` and `make seed`.", RENAME_FUNCTION | RENAME_TARGET)
    assert stale(box, "src/shop/invoice.py") == [("stale/symbol", "total_with_tax")]


def test_the_suppressions_file_does_not_keep_a_symbol_alive(box):
    after(box, "Call `total_with_tax()`.", RENAME_FUNCTION)
    box.run("check", "--suppress-all")
    assert box.json("check", "--strict", code=0)["suppressed"] == 1


def test_suppressions_and_levels(box):
    text = "Call `total_with_tax()`. <!-- sayso-ignore: stale/symbol -->\n\nRun `make seed`."
    assert after(box, text, RENAME_FUNCTION | RENAME_TARGET) == [("stale/command", "seed")]
    box.write({"sayso.toml": '[rules]\n"stale/*" = "error"\n'}).json("check", code=1)
    box.run("check", "--suppress-all")
    assert box.json("check", "--strict", code=0)["suppressed"] == 2
