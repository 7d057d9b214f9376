"""What a stranger reads: one paragraph for one cause, and a summary that admits what was not seen."""

import json
import re

import pytest

from sayso.markdown.page import Link
from sayso.renderers.site import LinkSite
from sayso.renderers.verdicts import LinkProblem, LinkStyle, LinkVerdict, UncheckedReason

MKDOCS = {"mkdocs.yml": "site_name: S\n"}


def links(*targets):
    return "".join(f"[x]({target})\n" for target in targets)


def paragraphs(box, *args):
    *findings, _ = box.run("check", *args).output.split("\n\n")
    return findings


def answer(monkeypatch, verdict_for):
    monkeypatch.setattr(LinkSite, "locate", lambda self, page, path, kind: verdict_for(path))


def test_one_cause_is_one_paragraph(box):
    box.write({"a.md": links(*(f"api/{number}.md" for number in range(7)))})
    assert paragraphs(box) == [
        """\
a.md:1:1: error: Links lead into the folder `api`, which does not exist. (7 places) [link/missing-file]
    1 | [x](api/0.md)
      |     ^^^^^^^^
  and: a.md:2:1  api/1.md
  and: a.md:3:1  api/2.md
  and: a.md:4:1  api/3.md
  and: a.md:5:1  api/4.md
       and 2 more, which `sayso check --ungrouped` lists
  fix: Restore the folder, or correct the links.
       If a build makes it, add `generated = ["api/**"]` to sayso.toml."""
    ]
    [log] = json.loads(box.run("check", "--format", "sarif").output)["runs"]
    annotations = box.run("check", "--format", "github").output.count("::error")
    assert len(paragraphs(box, "--ungrouped")) == len(box.findings()) == len(log["results"]) == annotations == 7


@pytest.mark.parametrize(
    ("files", "setting"),
    [
        ({"a.md": links("cli.md", "./cli.md#a"), "d/b.md": links("../cli.md")}, "generated"),
        ({"a.md": links("api/a.md", "api/b/c.md", "api/d")}, "generated"),
        ({"a.md": links("[v1]/a.md", "[v1]/b.md", "[v1]/c.md")}, "generated"),
        ({f"d/{name}/a.md": links("demo/x") for name in "abc"}, "generated"),
        ({"a.md": links("/app/a", "/app/b", "/app/c/d")}, "foreign"),
        ({".gitignore": "out*\n", "a.md": links("out/a.md", "out.pdf", "out2/b/c.html")}, "generated"),
        ({"docs/a.md": links("/guide/b", "/about", "./b"), "docs/b.md": "# B\n"}, "dialect"),
    ],
)
def test_the_suggested_setting_resolves_them_all(box, files, setting):
    [paragraph] = paragraphs(box.write(files))
    assert "(3 places)" in paragraph
    [line] = re.findall(f"`({setting} = .*)`", paragraph)
    assert box.write({"sayso.toml": line}).findings() == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "# A & b\n# C & d\n# E & f\n" + links("#a-b", "#c-d", "#e-f")},
        {"a.md": links("B.md", "C.md", "D.md"), "b.md": "x\n", "c.md": "x\n", "d.md": "x\n"},
    ],
)
def test_fix_resolves_them_all(box, files):
    [paragraph] = paragraphs(box.write(files))
    assert "`sayso check --fix` repairs them all." in paragraph
    assert box.json("check", "--fix")["findings"] == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.md": links("#gone"), "b.md": links("a.md#gone", "./a.md#gone")}, "`a.md` has no anchor `#gone`."),
        ({"a.md": links(*(f"b.md#{name}" for name in "vwxyz")), "b.md": "# B\n"}, "`b.md` lacks many anchors"),
        (
            {"hugo.toml": "title = 'S'\n", "content/a.md": links("/gone/", "../gone/", "/gone/#a")},
            "The site has no page at `/gone/`. (3 places)",
        ),
        (
            {"hugo.toml": "title = 'S'\n", "content/a.md": links("b.md", "c.md", "a.md")}
            | {"content/b.md": "x\n", "content/c.md": "x\n"},
            "Hugo does not rewrite links to Markdown files. (3 places)",
        ),
        ({f"{name}.md": "See [the site][home].\n" for name in "abc"}, "The reference `[home]` is not defined."),
        (
            {**MKDOCS, "docs/a.md": links("../a.md", "../b.md", "../c.md"), **{f"{name}.md": "x\n" for name in "abc"}},
            "Links are dead on the built site in `docs`: each one's target is",
        ),
    ],
)
def test_other_causes(box, files, message):
    [paragraph] = paragraphs(box.write(files))
    assert message in paragraph


def test_one_stale_name_is_one_paragraph(box):
    box.commit({"src/invoice.py": "TAX = 20\n", **{f"{name}.md": "See `src/invoice.py`.\n" for name in "abc"}})
    [paragraph] = paragraphs(box.commit({"src/invoice.py": "", "src/other.txt": "x"}))
    assert "(3 places) [stale/path]" in paragraph


def test_different_causes_stay_apart(box):
    box.write({"a.md": links("x.md", "y.md", "z.md", "#one", "#two"), "b.md": links("#one"), "c.md": links("#one")})
    assert len(paragraphs(box)) == 7


def test_a_large_unjudged_share_comes_first(box):
    box.write({"a.md": links("a.md", "{{one}}", "{{two}}", "https://example.org")})
    for form in ("text", "github"):
        output = box.run("check", "--format", form).output
        assert (
            output.split("\n")[0].removeprefix("::notice title=Not judged::").startswith("2 of 3 internal links (66%")
        )
        assert "no faults" not in output.lower()
    assert box.json("check", code=0)["internal_links"] == {"checked": 1, "unjudged": 2}


def test_external_links_and_a_small_share_are_no_blind_spot(box):
    box.write({"a.md": links(*["a.md"] * 9, "{{one}}", *["https://example.org"] * 50)})
    assert box.run("check").output.startswith("No faults.")


def test_many_unjudged_names_are_a_blind_spot(box):
    box.write({"src/a.py": "x", **{f"{number}.md": "Call `total_with_tax()` in `src/b.py`.\n" for number in range(10)}})
    assert box.json("check")["blind_spots"] == [
        "Names of code in 10 documents could not be judged: there is no history."
    ]
    assert "No faults" not in box.run("check").output


def test_the_renderers_are_named(box):
    box.write({**MKDOCS, "docs/a.md": "x\n", "docs/b.md": "x\n", "README.md": "x\n", "web/posts/c.mdx": "x\n"})
    assert (
        "Rendered by MkDocs (docs), an unknown generator (web/posts), GitHub (the rest).\n" in box.run("check").output
    )
    assert box.json("check")["renderers"][0] == {"name": "mkdocs", "title": "MkDocs", "folder": "docs", "documents": 2}


def test_the_reasons_for_unchecked_links_are_counted_by_sentence(box, monkeypatch):
    answer(monkeypatch, lambda path: LinkVerdict(unchecked=UncheckedReason.ROUTE, detail=f"Set `{path}` first."))
    box.write({"a.md": links("base", "rewrites"), "b.md": links("rewrites")}).settle()
    assert "  2 links: Set `rewrites` first.\n  1 link: Set `base` first.\n" in box.run("check").output
    answer(monkeypatch, lambda path: pytest.fail("The answer is in the cache."))
    largest, _ = box.json("check")["unchecked_details"]
    assert largest == {"reason": "generator-route", "detail": "Set `rewrites` first.", "links": 2}


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        (
            LinkVerdict("b.md", LinkProblem.MISSING, style=LinkStyle.ROUTE, detail="/b/"),
            "The site has no page at `/b/`.",
        ),
        (LinkVerdict(None, LinkProblem.MISSING, style=LinkStyle.NAME, detail="No label `b`."), "No label `b`."),
        (LinkVerdict("parts/b", LinkProblem.BAD_INCLUDE, detail="does not exist"), "The include `b` does not exist."),
    ],
)
def test_messages_suit_any_renderer(box, monkeypatch, verdict, message):
    answer(monkeypatch, lambda path: verdict)
    [finding] = box.write({"a.md": links("b")}).json("check")["findings"]
    assert (finding["message"], "base_path" in finding["fix"]) == (message, False)


def test_a_hint_keeps_the_template_around_a_target(box, monkeypatch):
    link = Link.on_line("link", "Guide.md#top", 1)._replace(written="{% link Guide.md %}#top")
    page = LinkSite.page
    monkeypatch.setattr(LinkSite, "page", lambda self, path: page(self, path)._replace(links=[link]))
    [finding] = box.write({"a.md": links("x"), "guide.md": "# G\n"}).json("check")["findings"]
    assert (finding["fix"], finding["edit"]) == ("Change it to `{% link guide.md %}#top`.", None)
