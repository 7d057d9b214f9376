"""Sites built by MkDocs itself."""

import subprocess
import sys
from html import unescape

import pytest

from tests.support.browser import served, tab
from tests.support.documents import canonical, page
from tests.support.sites import ATTACK, SITE, article, build


def test_a_page_says_what_holds_and_who_owns_it(box):
    build(box, {"kb/next.md": page("Passkeys", role="draft", topics="[auth]")})
    current = unescape(article(box, "0002-sessions"))
    for fact in ("canonical", "#platform", "src/auth/**", "../0001-jwt/", "is consumed by", "../0003-rollout/"):
        assert fact in current
    assert "is history" in article(box, "0001-jwt")
    assert "is a draft" in article(box, "next")
    listed = box.read("site/llms.txt")
    assert [name in listed for name in ("0002-sessions.md", "0001-jwt", "next.md")] == [True, False, False]
    assert "A cookie names a row" in box.read("site/0002-sessions.md")
    assert box.findings() == []  # the built Markdown is no second source


def test_what_renders_on_github_renders_here(box):
    body = "> [!WARNING]\n> Mind it.\n\nSteps:\n- one\n  - nested\n\n[Code](../src/auth/login.py#L1) ~~gone~~"
    body += "\n\n1. Run[^1]:\n\n   ```sh\n   make\n   ```\n\n- [x] done\n\n[^1]: A note."
    settings = SITE + "repo_url: https://github.com/team/project\n"
    build(box, {"kb/a.md": page("A", body, role="reference"), "mkdocs.yml": settings})
    html = "".join(article(box, "a").split())
    assert "admonitionwarning" in html
    assert "<li>one<ul><li>nested</li>" in html
    assert all(part in html for part in ("<del>gone</del>", ">make</code></pre>", "checkbox", "footnote-ref"))
    assert "https://github.com/team/project/blob/HEAD/src/auth/login.py#L1" in html


def test_front_matter_stays_text_and_does_not_steer_the_theme(box):
    quoted = f'"{ATTACK}"'
    keys = {"title": quoted, "description": quoted, "status": quoted, "template": "adr"}
    owner = page("Platform", role="owner", contact='"[x](javascript:alert(1))"')
    build(box, {"kb/a.md": canonical("A", f"[{quoted}]", **keys), "kb/owners/platform.md": owner})
    for path in [*box.root.glob("site/**/*.html"), *box.root.glob("site/sayso/*.svg")]:
        assert "<img src=x" not in path.read_text() and 'href="javascript' not in path.read_text(), path
    assert "&lt;img" in article(box, "a")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"kb/a.md": canonical("A", "[auth]")}, "topic/two-sources"),
        ({"mkdocs.yml": SITE.replace("sayso]", "{sayso: {publish: [gone]}}]")}, "no folder"),
    ],
)
def test_a_fault_fails_a_strict_build(box, files, said):
    assert said in build(box, files, succeeds=False)


def test_a_stale_name_does_not_fail_a_strict_build(box):
    box.commit({"Makefile": "seed:\n"})
    assert "stale/command" in build(box, {"Makefile": "test:\n", "README.md": "Run `make seed`.\n"})


def test_build_output_and_blind_spots_are_shown_and_do_not_fail_a_strict_build(box):
    readme = "[Coverage](out/index.html)\n" + "[x]({{ url }})\n" * 20
    log = build(box, {".gitignore": "out/\n", "README.md": readme})
    assert "link/ignored-file" in log
    assert "could not be judged" in log


def test_init_writes_a_site_that_builds(box):
    assert box.run("init", "--site").exit_code == 0
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"], cwd=box.root, check=True)
    assert "One source for each topic" in article(box, "sayso/topics")


def test_a_reader_finds_the_way_in_a_browser(box):
    old = page("Sessions", "Sessions, sessions and more sessions.", role="historical")
    build(box, {"kb/0001-jwt.md": old})
    with served(box.root / "site") as address, tab() as reader:
        reader.goto(address)
        reader.get_by_placeholder("Search").press_sequentially("sessions")
        reader.locator(".md-search-result__link[href*='0001-jwt']").wait_for()
        hits = reader.locator(".md-search-result__item > a").evaluate_all("links => links.map(link => link.pathname)")
        assert hits.index("/0002-sessions/") < hits.index("/0001-jwt/")

        reader.goto(f"{address}0001-jwt/")
        reader.locator(".sayso-notice a").click()
        reader.wait_for_url("**/0002-sessions/")

        reader.goto(f"{address}sayso/graph/")
        reader.locator(".sayso-picture a", has_text="Rollout").first.click()
        reader.wait_for_url("**/0003-rollout/")
        assert reader.elsewhere == []


def test_what_other_tools_wrote_neither_breaks_the_build_nor_becomes_markup(box):
    body = '```rust,ignore\nlet a;\n```\n\n```html title="a"\n<b>\n```\n\nSizes:\n| a |\n|---|\n| 1 |\n\n'
    body += "<details>\n<summary>More</summary>\n\n*Inside*\n\n</details>\n\n> [!NOTE]\n> End with `</div>`."
    keys = {"role": "reference", "icon": "rocket", "hide": "true", "template": "adr.html"}
    build(box, {"kb/a.md": page("The `</title><b>` tag", body, **keys)})
    html = article(box, "a")
    assert html.count("<pre") == 2
    assert all(part in html for part in ("<table>", "<em>Inside</em>", "<code>&lt;/div&gt;</code>"))
    assert "</title><b>" not in box.read("site/a/index.html")


def test_a_new_site_passes_preflight(box):
    box.write({"$": "sayso init --site"}).write(
        {"mkdocs.yml": box.read("mkdocs.yml") + "site_url: https://example.org/kb/\n"}
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=box.root, check=True, capture_output=True)
    assert box.json("preflight", "site", "--strict", code=0)["findings"] == []
