"""Symbols whose word the code still has: those that are gone all the same, and those that come from elsewhere now."""

import pytest

from tests.support.stale import INVOICE, MOVE_INVOICE, RENAME_FUNCTION, after, stale

BOTH_STATES = pytest.mark.parametrize("commit", [True, False], ids=["committed", "uncommitted"])

# Each has a class, with room for the member, then the member, and another class that has one of the same name.
CLASSES = {
    "book.py": (
        "class Book:\n%s    def pages(self):\n        close_month = 1\n        return close_month\n",
        "    def close_month(self):\n        return 1\n\n",
        "class Till:\n    def close_month(self):\n        return 2\n",
    ),
    "book.ts": (
        "export class Book {\n%s  pages() {\n    return till.close_month()\n  }\n}\n",
        "  close_month(): number {\n    return 1\n  }\n\n",
        "export class Till {\n  close_month() {\n    return 2\n  }\n}\n",
    ),
    "book.go": (
        "package shop\n\ntype Book struct {\n\tpages int\n}\n\n%s",
        "func (b *Book) close_month() int {\n\treturn 1\n}\n\n",
        "func (t Till) close_month() int {\n\treturn 2\n}\n",
    ),
    "book.rs": (
        "#[derive(Debug)]\npub struct Book;\n\nimpl Book {\n%s    pub fn pages(&self) {}\n}\n",
        "    pub fn close_month(&self) -> u8 {\n        1\n    }\n\n",
        "impl Till {\n    pub fn close_month(&self) {}\n}\n",
    ),
    "Book.java": (
        "public class Book {\n%s  int pages() {\n    return 0;\n  }\n}\n",
        "  public int close_month() {\n    return 1;\n  }\n\n",
        "class Till {\n  void close_month() {}\n}\n",
    ),
    "book.rb": (
        "class Book\n%s  def pages\n    0\n  end\nend\n",
        "  def close_month\n    1\n  end\n\n",
        "class Till\n  def close_month\n  end\nend\n",
    ),
}
GONE_MEMBER = [("stale/symbol", "close_month")]
GONE_FUNCTION = [("stale/symbol", "total_with_tax")]
DELETE_FUNCTION = {"src/shop/invoice.py": INVOICE.replace("def total_with_tax(rows):\n    return sum(rows)\n", "")}
CALLER = "from shop.invoice import total_with_tax\n\nprint(total_with_tax([]))\n"


def after_losing_member(box, file, edit=("", ""), more=(), commit=True):
    book, member, till = CLASSES[file]
    change = {"src/shop/invoice.py": "", file: (book % "").replace(*edit) + till} | dict(more)
    return after(box, "Call `Book.close_month()`.", change, more={file: book % member + till}, commit=commit)


@BOTH_STATES
@pytest.mark.parametrize("file", CLASSES)
def test_a_member_that_only_another_class_has(box, file, commit):
    assert after_losing_member(box, file, commit=commit) == GONE_MEMBER


@pytest.mark.parametrize("file", CLASSES)
def test_a_class_as_windows_saves_it(box, file):
    def saved(code):
        return code.replace("\n", "\r\n").encode("utf-8-sig")

    book, member, till = CLASSES[file]
    box.commit({file: saved(book % member + till), "a.md": "Call `Book.close_month()`.\n"})
    assert stale(box.write({file: saved(book % member)})) == []
    assert stale(box.write({file: saved(book % "" + till)})) == GONE_MEMBER


@pytest.mark.parametrize("file", CLASSES)
def test_a_renamed_member_is_repaired(box, file):
    book, member, till = CLASSES[file]
    box.commit({file: book % member + till, "a.md": "Call `Book.close_month()`, then `Till.close_month()`.\n"})
    assert stale(box) == []
    box.write({file: book % member.replace("close_month", "end_month") + till})
    box.run("check", "--fix")
    assert box.read("a.md") == "Call `Book.end_month()`, then `Till.close_month()`.\n"


@pytest.mark.parametrize(
    ("file", "edit"),
    [
        ("book.py", ("Book:", "Book(Till):")),
        ("book.py", ("Book:", "Book(ledgers.Base):")),
        ("book.py", ("class Book", "@closable\nclass Book")),
        ("book.py", ("def pages", "def __getattr__")),
        ("book.py", ("close_month = 1", "self.close_month = 1")),
        ("book.py", ("    def pages", "    close_month = end_month\n\n    def pages")),
        ("book.py", ("return close_month\n", "return 1\n\nBook.close_month = print\n")),
        ("book.ts", ("Book {", "Book extends Till {")),
        ("book.ts", ("  pages()", "  constructor(\n    readonly close_month: Closer,\n  ) {}\n  pages()")),
        ("book.go", ("\tpages int", "\t*Till")),
        ("book.go", ("\tpages int", "\tledgers.Base")),
        ("book.rs", ("Debug", "Debug, Closable")),
        ("book.rs", ("impl Book {", "impl Closable for Book {}\n\nimpl Book {")),
        ("book.rs", ("    pub fn pages", "    closers!(month);\n    pub fn pages")),
        ("book.rs", ("impl Book {", "impl<T> Close for T {\n    fn close_month() {}\n}\n\nimpl Book {")),
        ("Book.java", ("public class", "@Getter\npublic class")),
        ("Book.java", ("Book {", "Book\n    implements Closable {")),
        ("book.rb", ("  def pages", "  include Closable\n  def pages")),
    ],
)
def test_a_member_that_the_class_gets_in_another_way(box, file, edit):
    assert after_losing_member(box, file, edit) == []


def test_a_method_that_moved_to_another_file(box):
    assert after_losing_member(box, "book.go", more={"month.go": CLASSES["book.go"][1]}) == []


def test_a_method_that_went_with_its_own_file(box):
    book, member, till = CLASSES["book.go"]
    more = {"book.go": book % "" + till, "month.go": member}
    assert after(box, "Call `Book.close_month()`.", {"month.go": ""}, more=more) == GONE_MEMBER


@pytest.mark.parametrize(("base", "found"), [("Shelf", GONE_MEMBER), ("Till", []), ("ledgers.Base", [])])
def test_a_deleted_method_may_have_overridden_another(box, base, found):
    book, member, till = CLASSES["book.py"]
    code = f"{till}class Shelf(ABC):\n    pass\n" + book.replace("Book:", f"Book({base}):")
    assert after(box, "Call `Book.close_month`.", {"book.py": code % ""}, more={"book.py": code % member}) == found


def test_a_class_of_one_word(box):
    book, member, _ = CLASSES["book.py"]
    change = {"book.py": (book % member).replace("Book", "Ledger")}
    assert after(box, "Call `Book.close_month`.", change, more={"book.py": book % member}) == [("stale/symbol", "Book")]


@BOTH_STATES
@pytest.mark.parametrize("change", [RENAME_FUNCTION, DELETE_FUNCTION], ids=["renamed", "deleted"])
@pytest.mark.parametrize(
    "leftover",
    [
        {"src/shop/other.py": CALLER},
        {"src/shop/other.py": "from . import invoice\n\nprint(invoice.total_with_tax([]))\n"},
        {"src/shop/other.py": 'raise ValueError("total_with_tax needs rows")\n'},
        {"src/shop/other.py": 'STEPS = ["total_with_tax"]\n'},
        {"tests/test_invoice.py": CALLER},
        {"tests/test_invoice.py": 'patch("shop.invoice.total_with_tax")\n'},
        {"tests/calls.json": '{"total_with_tax": 3}\n'},
    ],
)
def test_what_a_change_left_behind(box, leftover, change, commit):
    assert after(box, "Call `total_with_tax()`.", change, more=leftover, commit=commit) == GONE_FUNCTION


@pytest.mark.parametrize("is_renamed", [True, False])
@pytest.mark.parametrize(
    ("files", "declaration", "caller"),
    [
        ("a.ts b.ts", "export function sendMail() {\n  go()\n}\n", "import { sendMail } from './a'\nsendMail()\n"),
        ("a.go b.go", "func sendMail() {\n\tprint()\n}\n", "func main() {\n\tsendMail()\n}\n"),
        ("a.rs b.rs", "pub fn sendMail() {\n    go();\n}\n", "use crate::a::sendMail;\nfn b() { sendMail(); }\n"),
        ("A.java B.java", "class A {\n  static void sendMail() {\n  }\n}\n", "class B {\n  { A.sendMail(); }\n}\n"),
    ],
)
def test_a_forgotten_caller_in_each_language(box, files, declaration, caller, is_renamed):
    home, user = files.split()
    change = {home: declaration.replace("sendMail", "postMail") if is_renamed else "\n"}
    found = after(box, "Call `sendMail()`.", change, more={home: declaration, user: caller})
    # A deleted method may have been an override, so its callers may still be right.
    assert found == ([("stale/symbol", "sendMail")] if is_renamed or home != "A.java" else [])


@pytest.mark.parametrize(
    "change",
    [
        RENAME_FUNCTION | {"src/shop/other.py": CALLER.replace("shop.invoice", "taxes")},
        DELETE_FUNCTION | {"src/shop/other.py": CALLER.replace("shop.invoice", "taxes")},
        {"src/shop/invoice.py": "from taxes import *\n"},
        {"src/shop/invoice.py": "from taxes import (\n    total_with_tax,\n)\n"},
        {"src/shop/invoice.py": "from taxes import gross as total_with_tax\n"},
        {"src/shop/invoice.py": RENAME_FUNCTION["src/shop/invoice.py"] + "total_with_tax = gross_total\n"},
        {"src/shop/invoice.py": RENAME_FUNCTION["src/shop/invoice.py"] + 'ALIASES = {"total_with_tax": gross_total}\n'},
        {"src/shop/invoice.py": RENAME_FUNCTION["src/shop/invoice.py"] + 'alias(gross_total, "total_with_tax")\n'},
        {"src/shop/invoice.py": "", ".gitignore": "invoice.py\n"},
        DELETE_FUNCTION | {"src/shop/sums.rs": "summer!(total_with_tax);\n"},
    ],
)
def test_a_name_that_comes_from_elsewhere_now(box, change):
    assert after(box, "Call `total_with_tax()`.", change, more={"src/shop/other.py": CALLER}) == []


def test_a_word_that_is_not_called_may_be_a_value(box):
    more = {"src/shop/other.py": 'COMMANDS = ["total_with_tax"]\nFEE = environ["LATE_FEE"]\n'}
    assert after(box, "Choose `total_with_tax`, or set `LATE_FEE`.", {"src/shop/invoice.py": ""}, more=more) == []


def test_the_answer_follows_the_code_between_checks(box):
    assert after(box, "Call `total_with_tax()`.", RENAME_FUNCTION, more={"src/shop/other.py": CALLER}) == GONE_FUNCTION
    assert stale(box.write({"src/shop/other.py": CALLER.replace("shop.invoice", "taxes")})) == []
    assert stale(box.write({"src/shop/other.py": CALLER})) == GONE_FUNCTION


def test_one_stub_is_not_taken_for_another(box):
    box.commit({"a.md": "Call `load_rows()`.\n", "a.py": "def load_rows():\n    pass\n"})
    box.commit({"a.py": "def save_users():\n    pass\n"}).run("check", "--fix")
    assert stale(box) == [("stale/symbol", "load_rows")]


def test_a_module_that_moved_is_repaired(box):
    after(box, "Call `shop.invoice.total()`, or run `python -m shop.invoice`.", MOVE_INVOICE)
    box.run("check", "--fix")
    assert box.read("docs/guide.md") == "Call `shop.bill.total()`, or run `python -m shop.bill`.\n"


def test_one_field_is_not_taken_for_another(box):
    code = "export interface Options {\n  roundUp: boolean\n  places: number\n}\nconst usual = { roundUp: true }\n"
    box.commit({"a.md": "Set `roundUp`.\n", "a.ts": code})
    box.commit({"a.ts": code.replace("roundUp", "showCents")}).run("check", "--fix")
    assert stale(box) == [("stale/symbol", "roundUp")]


@pytest.mark.parametrize(("opening", "found"), [("Run `pip install shop-tax`.", []), ("", GONE_FUNCTION)])
def test_a_package_that_one_installs_may_live_elsewhere(box, opening, found):
    box.commit({"shop-tax/tax.py": INVOICE, "a.md": f"{opening}\n\nCall `total_with_tax()`.\n"})
    assert stale(box.write({"$": "rm -r shop-tax"})) == found


def test_a_commit_that_says_where_the_code_went(box):
    box.commit({"tax.py": INVOICE, "a.md": "Call `total_with_tax()`.\n"}).write({"tax.py": ""})
    box.git("commit", "--all", "--message", "Move the taxes to their own repository")
    assert stale(box) == []


def test_a_file_of_a_scaffold_is_the_readers_own(box):
    more = {"scaffold/shop/rules/tax.yaml": "rate: 1\n"}
    assert after(box, "Edit `rules/tax.yaml`.", {"$": "rm -r scaffold"}, more=more) == []


def test_code_whose_file_is_named_like_a_lock_file(box):
    box.commit({"a.md": "Call `lockKey()`.\n", "order-lock.ts": "export function lockKey() {}\n"})
    assert stale(box) == []
