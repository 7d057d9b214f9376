"""CODEOWNERS, with a case for each rule in GitHub's "About code owners" and GitLab's "Syntax of CODEOWNERS file"."""

import pytest

from sayso.documents.knowledge.codeowners import Host, OwnerRules, host_of

GITHUB = ".github/CODEOWNERS"
GITLAB = ".gitlab/CODEOWNERS"

# A pattern, the files that it matches, and files that it does not match.
SHARED_PATTERNS = [
    ("*", "a.js .env deep/er/a", ""),
    ("*.go", "a.go src/.a.go", "a.gob a.GO"),
    ("/shop/cart/", "shop/cart/a shop/cart/deep/a", "src/shop/cart/a shop/cart Shop/cart/a"),
    ("cart/", "cart/a src/cart/deep/a", "mycart/a cart"),
    ("/shop/*", "shop/a.md", "shop/deep/a.md"),
    ("/*", "a.md", "shop/a.md"),
    ("**/*", "a deep/er/a", ""),
    ("/src/**/*", "src/a src/deep/er/a", "a lib/src/a"),
    ("/menu.txt", "menu.txt", "shop/menu.txt"),
    ("/shop/menu.txt", "shop/menu.txt", "src/shop/menu.txt"),
    ("menu.txt", "menu.txt shop/menu.txt deep/er/menu.txt", "old_menu.txt"),
    ("/shop/*.md", "shop/a.md", "shop/deep/a.md"),
    ("/shop/menu.*", "shop/menu.md shop/menu.pdf", "shop/menu"),
    ("/shop/*tea*", "shop/green_tea.go shop/teapot shop/a.tea", "shop/a/tea"),
    ("/shop/*/menu.txt", "shop/a/menu.txt", "shop/menu.txt shop/a/b/menu.txt"),
    ("/shop/**/menu.txt", "shop/menu.txt shop/a/menu.txt shop/a/b/menu.txt", "menu.txt"),
    ("/shop/**/*.md", "shop/a.md shop/a/b/c.md", "shop/a.txt"),
    ("**/*.go", "a.go deep/er/a.go", "a.py"),
    ("**/cart/", "cart/a src/cart/deep/a", "src/a"),
    (r"/app/\[id\]/", "app/[id]/page.js", "app/i/page.js"),
]
GITHUB_PATTERNS = [
    ("shop/*", "shop/a.md", "shop/deep/a.md src/shop/a.md"),
    ("**/cart", "cart/a shop/cart/a deep/er/cart/a", "mycart/a"),
    ("/shop/cart", "shop/cart shop/cart/deep/a", "shop/cart2/a"),
    ("shop/menu.txt", "shop/menu.txt", "src/shop/menu.txt"),
    ("/shop/**", "shop/a shop/deep/a", "a"),
    (r"\#notes.md", "", "#notes.md"),
    ("!a.md", "", "a.md !a.md b.md"),
    ("[ab].md", "", "a.md"),
]
GITLAB_PATTERNS = [
    ("shop/menu.txt", "shop/menu.txt src/shop/menu.txt deep/er/shop/menu.txt", "menu.txt"),
    ("shop/*", "shop/a.md src/shop/a.md", "shop/deep/a.md"),
    ("shop/cart/", "shop/cart/a src/shop/cart/deep/a", "shop/a"),
    ("/shop/cart", "shop/cart", "shop/cart/a"),
    ("/shop/*tea*", "", "shop/teas/a.md"),
    ("/shop/**", "shop/a", "shop/deep/a"),
    (r"\#notes.md", "#notes.md", "notes.md"),
    ("/[ab].md", "a.md", "c.md"),
]


@pytest.mark.parametrize(
    ("location", "pattern", "matched", "unmatched"),
    [(GITHUB, *case) for case in SHARED_PATTERNS + GITHUB_PATTERNS]
    + [(GITLAB, *case) for case in SHARED_PATTERNS + GITLAB_PATTERNS],
)
def test_a_pattern(location, pattern, matched, unmatched):
    rules = OwnerRules(f"{pattern} @team\n", location)
    assert [path for path in f"{matched} {unmatched}".split() if rules.of(path)] == matched.split()


SECTIONS = "* @all\n[Cooks]\nmenu.txt @ada @bo\nbar/menu.txt @cy\n[Printers]\nmenu.txt @di"
DEFAULTS = """
[Words][2] @writers
help/
*.txt

^[Money] @billing @ada
shop/till/
shop/till/help.md @writers
"""
EXCLUSIONS = "* @all\n!go.sum\n[Go]\n*.go @gophers\n!/tools/**/*.go\n/tools/lint.go @ops"
REPEATED = "[Words]\n*.md @old\n[Money]\nprices.md @billing\n[WORDS]\nprices.md @writers"


@pytest.mark.parametrize(
    ("location", "text", "path", "owners"),
    [
        (GITHUB, "# A comment.\n*   @ada @bo", "a", "@ada @bo"),
        (GITHUB, "* @all\r\n*.js    @web #or ask @ada\r\n", "a.js", "@web"),
        (GITHUB, "*.go ada@example.org @shop/gophers", "a.go", "ada@example.org @shop/gophers"),
        (GITHUB, "*.js @first\n*.js @second", "a.js", "@second"),
        (GITHUB, "/shop/ @ada\n/shop/cart", "shop/cart/a", ""),
        (GITHUB, "/shop/ @ada\n/shop/cart", "shop/a", "@ada"),
        (GITHUB, "/shop/ @ada\n/shop/cart @bo", "shop/cart/a", "@bo"),
        (GITHUB, "* @all\n!go.sum", "go.sum", "@all"),
        (GITHUB, "* @all\n*.js @web nobody", "a.js", "@all"),
        (GITHUB, "* @all\n[Words] @writers\n*.md", "a.md", ""),
        (GITLAB, "*.md @writers\nprices.md @billing", "prices.md", "@billing"),
        (GITLAB, "a ada@example.org\t@shop/web/cart @@maintainer", "a", "ada@example.org @shop/web/cart @@maintainer"),
        (GITLAB, "*.md @writers # or ask @ada.", "a.md", "@writers @ada"),
        (GITLAB, "/shop/* @ada nobody @bo", "shop/a", "@ada @bo"),
        (GITLAB, r"tea\ room/*.md @ada", "tea room/a.md", "@ada"),
        (GITLAB, "tea room/*.md @ada", "tea room/a.md", ""),
        (GITLAB, "* @all\n*.md", "a.md", ""),
        (GITLAB, SECTIONS, "menu.txt", "@di @ada @bo @all"),
        (GITLAB, SECTIONS, "bar/menu.txt", "@di @cy @all"),
        (GITLAB, DEFAULTS, "help/a.md", "@writers"),
        (GITLAB, DEFAULTS, "shop/till/a.sql", "@billing @ada"),
        (GITLAB, DEFAULTS, "shop/till/help.md", "@writers"),
        (GITLAB, f"* @all{DEFAULTS}", "shop/till/notes.txt", "@billing @ada @writers @all"),
        (GITLAB, REPEATED, "prices.md", "@writers @billing"),
        (GITLAB, EXCLUSIONS, "go.sum", ""),
        (GITLAB, EXCLUSIONS, "shop/a.go", "@gophers @all"),
        (GITLAB, EXCLUSIONS, "tools/lint.go", "@all"),
        (GITLAB, f"{EXCLUSIONS}\n[Tools]\n/tools/ @ops", "tools/a.go", "@ops @all"),
        (GITLAB, "* @all\n!*.go  # nobody reads these\n/shop/*.go @gophers", "shop/a.go", ""),
        (GITLAB, "* @all\n!**/built/", "src/built/a", ""),
        (GITLAB, "* @all\n[Unclosed\nhelp/ @writers", "help/a", "@writers"),
        (GITLAB, "[Words]\nhelp/**/* @ada\n[Unclosed\nhelp/ @writers", "help/a", "@writers"),
        (GITLAB, "* @all\n[Words]]\n*.md @a\n[More][ 1]\n*.md @b", "a.md", "@b @a @all"),
    ],
)
def test_the_owners_of_a_file(location, text, path, owners):
    assert OwnerRules(text, location).of(path) == owners.split()


@pytest.mark.parametrize(
    ("text", "host"),
    [
        ("* @all\n[Dd]ocs/ @docs\n# [Section]", Host.GITHUB),
        ("^[Docs][2] @docs\n*.md", Host.GITLAB),
        ("* @all\n!go.sum", Host.GITLAB),
        ("* @@maintainer", Host.GITLAB),
    ],
)
def test_where_both_hosts_look_the_syntax_decides(text, host):
    assert host_of("CODEOWNERS", text) is host_of("docs/CODEOWNERS", text) is host


@pytest.mark.parametrize(("location", "owners"), [(GITHUB, []), (GITLAB, ["@team"])])
def test_the_place_of_the_file_says_whose_rules_hold(box, location, owners):
    box.write({location: "src/a.py @team\n", "lib/src/a.py": "pass\n", "a.md": "# A\n"})
    assert box.json("owner", "lib/src/a.py")["code_owners"] == owners
