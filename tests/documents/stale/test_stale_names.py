"""What is stale, and what is not."""

import pytest

from tests.support.stale import CODE, INVOICE, MOVE_INVOICE, RENAME_FUNCTION, after, stale

BOTH_STATES = pytest.mark.parametrize("commit", [True, False], ids=["committed", "uncommitted"])
NO_INVOICE = {"src/shop/invoice.py": ""}
NO_TOOLS = {"$": "rm -r tools"}
NO_COMMANDS = {
    "Makefile": "test:\n\ttrue\n",
    "justfile": "other:\n    true\n",
    "package.json": "{}\n",
    "web/package.json": '{"name": "@shop/web"}\n',
}


@BOTH_STATES
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("See `src/shop/invoice.py`.", "src/shop/invoice.py"),
        ("See `./src/shop/invoice.py:12-20`.", "./src/shop/invoice.py"),
        ("See `/src/shop/invoice.py#L3`.", "/src/shop/invoice.py"),
        ("See `../src/shop/invoice.py`.", "../src/shop/invoice.py"),
        ("See `@src/shop/invoice.py`.", "src/shop/invoice.py"),
        ("See `$REPO_ROOT/src/shop/invoice.py`.", "/src/shop/invoice.py"),
        ("See `src\\shop\\invoice.py`.", "src\\shop\\invoice.py"),
        ("See `shop/invoice.py`.", "shop/invoice.py"),
        ("See `invoice.py`.", "invoice.py"),
        ("See `.../shop/invoice.py (line 3)`.", "shop/invoice.py"),
        ("Import `shop.invoice`.", "shop.invoice"),
        ("Run `python -m shop.invoice`.", "shop.invoice"),
        ("Write `from shop.invoice import total`.", "shop.invoice"),
        ("Run `mypy src/shop/invoice.py`.", "src/shop/invoice.py"),
        ("> | File |\n> |---|\n> | src/shop/invoice.py |", "src/shop/invoice.py"),
        ("File | Job\n--- | ---\nsrc/shop/invoice.py | Totals", "src/shop/invoice.py"),
        ("Job | File\n:-- | --\nTax | was removed\nTotals | src/shop/invoice.py", "src/shop/invoice.py"),
        ("Before | Now\n--- | ---\nNothing | `src/shop/invoice.py`", "src/shop/invoice.py"),
        ("Run `runner --nodes 1 src/shop/invoice.py`.", "src/shop/invoice.py"),
        ("```sh\n# This runs `src/shop/invoice.py`\nmake\n```", "src/shop/invoice.py"),
        ("See <code>src/shop/invoice.py</code>.", "src/shop/invoice.py"),
        ("| File | Job |\n|---|---|\n| src/shop/invoice.py | Totals |", "src/shop/invoice.py"),
        ("```sh\ncd src && python shop/invoice.py\n```", "shop/invoice.py"),
        ("```console\n$ pytest src/shop/invoice.py::total\nsrc/shop/invoice.py\n```", "src/shop/invoice.py"),
    ],
)
def test_the_forms_of_a_path(box, text, name, commit):
    assert after(box, text, MOVE_INVOICE, commit=commit) == [("stale/path", name)]


@pytest.mark.parametrize("text", ["See `tools/`.", "See `tools/*.sh`.", "See `tools/<name>.sh`."])
def test_a_folder(box, text):
    assert after(box, text, NO_TOOLS) == [("stale/path", "tools/")]


def test_a_path_from_the_documents_package(box):
    found = after(box, "See `src/cart.ts`.", {"web/src/cart.ts": ""}, document="web/docs/cart.md")
    assert found == [("stale/path", "src/cart.ts")]


@BOTH_STATES
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("`total_with_tax()`", "total_with_tax"),
        ("`total_with_tax(rows) -> int`", "total_with_tax"),
        ("`InvoiceBook`", "InvoiceBook"),
        ("`InvoiceBook.close_month()`", "InvoiceBook"),
        ("`book.close_month()`", "close_month"),
        ("`_sum_rows`", "_sum_rows"),
        ("`LATE_FEE`", "LATE_FEE"),
        ("`LATE_FEE = 5`", "LATE_FEE"),
        ("`due = total_with_tax(rows)`", "total_with_tax"),
        ("`shop.invoice:total_with_tax`", "total_with_tax"),
        ("this:\n\n| Function | Job |\n|---|---|\n| total_with_tax | Sums |\n\nNow", "total_with_tax"),
        ("`total_with_tax()`; there is no need to round", "total_with_tax"),
    ],
)
def test_the_forms_of_a_symbol(box, text, name, commit):
    assert after(box, f"Use {text}.", {"src/shop/invoice.py": "\n"}, commit=commit) == [("stale/symbol", name)]


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.ts", "export const sendReceipt = () => 1\n"),
        ("a.go", "package a\n\nfunc (m Mailer) sendReceipt() {}\n"),
        ("a.rs", "pub fn sendReceipt() {}\n"),
        ("A.java", "class A {\n  private void sendReceipt() {}\n}\n"),
        ("a.rb", "class A\n  def self.sendReceipt\n  end\nend\n"),
        ("a.c", "static int sendReceipt(int to)\n{\n}\n"),
    ],
)
def test_languages(box, file, code):
    assert after(box, "Call `sendReceipt()`.", {file: ""}, more={file: code}) == [("stale/symbol", "sendReceipt")]


def test_a_comment_or_a_docstring_does_not_keep_a_symbol_alive(box):
    remains = {"src/shop/other.py": '"""Like total_with_tax."""\n# See total_with_tax.\n'}
    assert after(box, "Call `total_with_tax()`.", RENAME_FUNCTION | remains) == [("stale/symbol", "total_with_tax")]


@BOTH_STATES
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("make seed", "seed"),
        ("CI=1 make -j4 test seed ROWS=3", "seed"),
        ("ROWS=<number> make seed", "seed"),
        ("cd web && make -C .. seed", "seed"),
        ("make \\\n  seed", "seed"),
        ("uv run make seed", "seed"),
        ("pushd web\npopd\nsudo -E make seed", "seed"),
        ("just ship prod", "ship"),
        ("just --set env prod tidy", "tidy"),
        ("npm run --silent build:types", "build:types"),
        ("pnpm build:types --watch", "build:types"),
        ("yarn lint:css", "lint:css"),
        ("bun run lint:css", "lint:css"),
        ("npm run storybook:ci -w web", "storybook:ci"),
        ("npm --prefix web run storybook:ci", "storybook:ci"),
        ("pnpm --filter @shop/web storybook:ci", "storybook:ci"),
        ("pnpm --filter @shop/web --filter @shop/api storybook:ci", "storybook:ci"),
        ("npm run storybook:ci -w web -w api", "storybook:ci"),
        ("pnpm -r run storybook:ci", "storybook:ci"),
        ("yarn workspace @shop/web storybook:ci", "storybook:ci"),
        ("cd web\nnpm run dev", "dev"),
    ],
)
def test_the_forms_of_a_command(box, command, name, commit):
    assert after(box, f"```sh\n{command}\n```", NO_COMMANDS, commit=commit) == [("stale/command", name)]


def test_a_script_of_a_workspace_that_is_gone(box):
    found = after(box, "Run `pnpm --filter @shop/web storybook:ci`.", {"$": "rm -r web"})
    assert found == [("stale/command", "storybook:ci")]


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Create `src/your_app/main.py`, call `fetch_all_rows()` and run `make deploy`.", NO_INVOICE),
        ("See `../handbook/src/shop/invoice.py` and `../../src/shop/invoice.py`.", NO_INVOICE),
        ("Call `total_with_tax()`.", MOVE_INVOICE),
        ("Call `total_with_tax()`.", {"src/shop/invoice.py": "from taxes import total_with_tax\n"}),
        ("Read the `total`.", NO_INVOICE),
        ("Call `Ledger.close_month()`.", NO_INVOICE),
        ("See `src/shop/invoice.py`.", NO_INVOICE | {".gitignore": "invoice.py\n"}),
        ("See `src/shop/invoice.py`.", NO_INVOICE | {"sayso.toml": 'generated = ["src/shop/invoice.py"]\n'}),
        ("`total_with_tax()` was removed in 2.0.", NO_INVOICE),
        ("Call `gross_total()` where you called `total_with_tax()`.", RENAME_FUNCTION),
        ("| Before | Now |\n|---|---|\n| `total_with_tax()` | nothing |", NO_INVOICE),
        ("Before | Now\n--- | ---\nrows | none\n`total_with_tax()` | nothing", NO_INVOICE),
        ("> | Now | Before |\n> |---|---|\n> | nothing | `total_with_tax()` |", NO_INVOICE),
        ("Either this | src/shop/invoice.py", NO_INVOICE),
        (
            "Run `pnpm -F api -F web storybook:ci`.",
            NO_COMMANDS | {"api/package.json": '{"scripts": {"storybook:ci": "sb"}}'},
        ),
        ("## Upgrading from 1.0\n\nSee `src/shop/invoice.py`.", NO_INVOICE),
        ("These are deprecated:\n\n- `LATE_FEE`\n- `total_with_tax()`", NO_INVOICE),
        ("Read `src/shop/invoice.py` if it exists.", NO_INVOICE),
        ("See [`InvoiceBook`].\n\n[`InvoiceBook`]: https://example.org/v1/book", NO_INVOICE),
        ("```sh\n├── src/shop/invoice.py\n```", NO_INVOICE),
        ("Open your `invoice.py`.", NO_INVOICE),
        ("<!-- `src/shop/invoice.py` -->", NO_INVOICE),
        ("```python\ndef total_with_tax(): ...\n```\n\nCall `total_with_tax()`.", NO_INVOICE),
        ("```sh\ntouch src/shop/invoice.py\npython src/shop/invoice.py\n```", NO_INVOICE),
        ("```sh\ngit clone https://example.org/other.git\ncd other\nmake seed\n```", NO_COMMANDS),
        ("Run `make seed`.", {"Makefile": "include more.mk\n", "more.mk": "seed:\n\ttrue\n"}),
        ("Run `make seed`.", {"Makefile": "se%:\n\t./run $@\n"}),
        ("Run `make seed`.", {"Makefile": "seed$(SUFFIX):\n\t./sow\n"}),
        ("Run `make seed`.", {"Makefile": "include $(wildcard mk/*)\n", "mk/data": "seed:\n\ttrue\n"}),
        ("Run `make seed`.", {"Makefile": "-include build/rules.mk\n", ".gitignore": "build\n"}),
        ("Run `make seed`.", {"Makefile": "ifdef DATA\n  seed: rows\n\ttrue\nendif\n"}),
        ("Run `make seed`.", {"Makefile": "define task\n$(1):\n\ttrue\nendef\n$(eval $(call task,seed))\n"}),
        ("Run `make seed`.", {"Makefile": ".DEFAULT:\n\t./run $@\n"}),
        (
            "Run `yarn lint:css`.",
            {"package.json": "{}", ".yarnrc.yml": "\n", "web/package.json": '{"scripts": {"lint:css": "stylelint"}}'},
        ),
        ("Run `git log -- src/shop/invoice.py`.", NO_INVOICE),
        ("Upgrading from 1.0\n---\n\nSee `src/shop/invoice.py`.", NO_INVOICE),
        ("Totals <!-- `src/shop/invoice.py` --> are exact.", NO_INVOICE),
        ("Run `just tidy`.", {"justfile": "alias tidy := format\n\nformat:\n    true\n"}),
        ("Run `npm run build:types`.", {"package.json": "{ broken"}),
    ],
)
def test_no_alarm(box, text, change):
    assert after(box, text, change) == []


@pytest.mark.parametrize(
    ("document", "opening"),
    [
        ("CHANGELOG.md", ""),
        ("docs/release-notes/2.0.md", ""),
        ("docs/migration-guide.md", ""),
        ("docs/blog/totals.md", ""),
        ("docs/2021-03-04-totals.md", ""),
        ("docs/adr/0001-totals.md", ""),
        ("docs/v2/totals.md", ""),
        ("docs/totals.md", "This is a plan for exact totals.\n\n"),
        ("docs/totals.md", "## Removed helpers\n\n"),
        ("docs/architecture/adr-001-totals.md", ""),
        ("docs/totals.md", "---\nstatus: superseded\n---\n"),
        ("docs/totals.md", "---\ndate: 2021-03-04\nauthor: Ada\n---\n"),
        ("docs/totals.md", "# Totals\n\n**Date:** 2021-03-04\n\n"),
        ("docs/totals.md", "This guide describes the shop as of 2021-03-04.\n\n"),
        ("vendor/taxes/README.md", ""),
    ],
)
def test_documents_of_the_past(box, document, opening):
    assert after(box, f"{opening}Call `total_with_tax()`.", NO_INVOICE, document=document) == []


@pytest.mark.parametrize(
    "document",
    ["docs/database-migrations.md", "docs/audit-logging.md", "RELEASING.md", ".claude/commands/make-plan.md"],
)
def test_documents_that_only_sound_like_the_past(box, document):
    found = after(box, "Call `total_with_tax()`.", NO_INVOICE, document=document)
    assert found == [("stale/symbol", "total_with_tax")]


def test_a_name_that_went_before_it_was_cited(box):
    box.commit(CODE).commit(NO_INVOICE).write({"a.md": "Call `total_with_tax()` in `src/shop/invoice.py`.\n"})
    assert stale(box) == [("stale/symbol", "total_with_tax"), ("stale/path", "src/shop/invoice.py")]


@pytest.mark.parametrize(("document", "is_meant"), [("AGENTS.md", True), ("docs/guide.md", False)])
def test_a_name_that_was_cited_years_after_it_went(box, monkeypatch, document, is_meant):
    for year, change in [(2019, CODE), (2020, NO_INVOICE), (2023, {document: "Call `total_with_tax()`.\n"})]:
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T12:00:00Z")
        box.commit(change)
    assert bool(stale(box)) is is_meant


@pytest.mark.parametrize(("document", "is_ours"), [("README.md", True), ("site/start.md", False)])
def test_a_path_that_any_project_may_have(box, document, is_ours):
    more = {"src/app.py": "APP = 1\n", "mkdocs.yml": "site_name: Shop\ndocs_dir: site\n", "site/index.md": "# Home\n"}
    found = after(box, "It starts in `src/app.py`.", {"src/app.py": ""}, document=document, more=more)
    assert (found == [("stale/path", "src/app.py")]) is is_ours


def test_a_file_that_comes_and_goes(box):
    for round_number in range(5):
        box.commit({"a.md": "See `state/pending.json`.\n", "state/pending.json": f"{round_number}\n"})
        box.commit({"state/pending.json": ""})
    assert stale(box) == []


def test_an_import_path_of_this_repository(box):
    after(box, "Import `example.org/org/shop/v2/tools`, and not `example.org/org/other/tools`.", NO_TOOLS)
    box.git("remote", "add", "origin", "git@example.org:org/shop.git")
    assert stale(box) == [("stale/path", "example.org/org/shop/v2/tools")]


def test_a_name_that_came_back(box):
    assert after(box, "Call `total_with_tax()`.", NO_INVOICE) != []
    assert stale(box.write({"src/shop/again.py": INVOICE})) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(box, encoding):
    def saved(text, encoding="utf-8-sig"):
        return text.replace("\n", "\r\n").encode(encoding)

    text = "```sh\nmake seed\nnpm run lint:css\n```\n\nCall `total_with_tax()`.\n"
    box.commit({name: saved(code) for name, code in CODE.items()} | {"a.md": saved(text, encoding)})
    box.commit({"Makefile": saved("seed:\n\ttrue\n"), "package.json": saved("{}\n")} | NO_INVOICE)
    assert stale(box) == [("stale/command", "lint:css"), ("stale/symbol", "total_with_tax")]


def test_a_project_below_the_repositorys_top(box):
    box.commit(CODE | {"docs/sayso.toml": "\n", "docs/a.md": "See `src/shop/invoice.py` and `LATE_FEE`.\n"})
    box.commit(MOVE_INVOICE)
    box.root /= "docs"
    assert stale(box) == [("stale/path", "src/shop/invoice.py")]


class TestAddresses:
    URL = "https://github.com/example-org/shop"

    def found(self, box, url, remote="git@github.com:example-org/shop.git"):
        box.commit(CODE | {"README.md": f"See [it]({url}).\n"}).commit(MOVE_INVOICE)
        box.git("remote", "add", "origin", remote)
        return stale(box)

    @pytest.mark.parametrize(
        "url",
        [
            f"{URL}/blob/main/src/shop/invoice.py#L3",
            f"{URL}/tree/HEAD/src/never",
            "https://raw.githubusercontent.com/example-org/shop/main/src/shop/invoice.py",
        ],
    )
    def test_the_default_branch(self, box, url):
        assert self.found(box, url) == [("stale/address", url)]

    @pytest.mark.parametrize("rest", ["/blob/v1.0/", "/blob/0123abc/", "/blob/topic/", "-fork/blob/main/"])
    def test_history_and_other_repositories_stay_unchecked(self, box, rest):
        assert self.found(box, f"{self.URL}{rest}src/shop/invoice.py") == []
        assert box.json("check")["unchecked"] == {"external-url": 1}

    def test_a_live_address_counts_as_checked(self, box):
        assert self.found(box, f"{self.URL}/blob/main/Makefile") == []
        assert box.json("check")["unchecked"] == {}

    def test_the_site(self, box):
        box.commit(
            {
                "mkdocs.yml": "site_name: Shop\nsite_url: https://example.org/shop/\n",
                "docs/setup.md": "# Setup\n",
                "docs/index.md": "# Home\n",
                "README.md": "[a](https://example.org/shop/setup/#b) [c](https://example.org/shop/) "
                "[d](https://example.org/jobs/)\n",
            }
        )
        box.commit({"$": "git mv docs/setup.md docs/install.md"})
        assert stale(box) == [("stale/address", "https://example.org/shop/setup/#b")]
        box.run("check", "--fix")
        assert "(https://example.org/shop/install/#b)" in box.read("README.md")
