"""A move repairs what it would break, or names it, or is refused."""

import random
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from markdown_it import MarkdownIt

from sayso import Project
from sayso.base.globs import Globs
from tests.support.documents import BASE, canonical, page
from tests.support.sandbox import Sandbox

NAMES = [
    *("c#", "[old] setup", "setup: basics", "a #b", "it's", 'say "hi"', "a, b", "{a}", "{a,b}", "a|b", "`a`", "$a$"),
    *("a&amp;b", "100%25", "why?", "*a*", "(a", "<b>", "!a", "#a", "- a", "@a", ";a", "a^b", "é ü"),
]
MKDOCS = "site_name: x\nmarkdown_extensions: [admonition, pymdownx.snippets]\n"


def notes(box, old, new):
    return {note["path"]: note["message"] for note in box.json("mv", "--", old, new, code=0)["undecided"]}


def refusal(box, old, new):
    before = box.snapshot()
    error = box.json("mv", old, new)["error"]
    assert box.snapshot() == before
    return f"{error['message']} {error['fix']}"


def addresses_in(html):
    """Return the paths that a browser would ask for."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda _, attributes: found.extend(dict(attributes).values())
    parser.feed(html)
    return [unquote(urlsplit(address).path) for address in found]


@pytest.mark.parametrize("name", NAMES)
def test_a_new_name_stays_text_in_markdown_and_html(box, name):
    text = "[a](a.md) [r] <a href=a.md>x</a> <a href='a.md'>x</a>\n\n|h|\n|-|\n|[a](<a.md>)|\n\n[r]: a.md\n"
    box.write({"b.md": text, "a.md": "# A\n"})
    assert notes(box, "a.md", f"{name}.md") == {}
    assert addresses_in(MarkdownIt().enable("table").render(box.read("b.md"))) == [f"{name}.md"] * 5
    assert box.findings() == []
    assert notes(box, f"{name}.md", "a.md") == {}
    assert box.read("b.md") == text


def test_new_names_stay_text_in_a_real_mkdocs_build(box):
    layouts = ["  - {0}\n", "  - {0}: {0} # was {0}\n", "  - T: '{0}'\n", '  - T: [index.md, "{0}"]\n']
    layouts += ["  - T:\n      {0}\n", "  - T: [{0}, {{U: {0}}}, index.md]\n"]
    pages = [f"p{number}.md" for number in range(len(NAMES))]
    nav = "".join(layouts[number % len(layouts)].format(path) for number, path in enumerate(pages))
    box.write({f"docs/{path}": "# P\n" for path in pages})
    box.write({"mkdocs.yml": f"{MKDOCS}nav:\n{nav}", "docs/index.md": " ".join(f"[p]({path})" for path in pages)})
    for path, name in zip(pages, NAMES, strict=True):
        assert set(notes(box, f"docs/{path}", f"docs/{name}.md")) <= {"mkdocs.yml"}
    assert box.findings() == []
    assert '  - p1.md: "[old] setup.md" # was p1.md\n' in box.read("mkdocs.yml")
    build = subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=box.root, capture_output=True)
    assert build.returncode == 0, build.stderr.decode()


REFERRERS = {
    "wikilink": {".obsidian/app.json": "{}", "b.md": "---\nup: \"[[a|A]]\"\nsee: ['[[a]]']\n---\n[[a#A]] ![[a]]\n"},
    "snippet": {"mkdocs.yml": MKDOCS, "docs/index.md": '--8<-- "a.md:1:1"\n\n--8<--\na.md\n--8<--\n'},
    "import": {"CLAUDE.md": "@./a.md\n"},
    "supersession": {**BASE, "kb/b.md": canonical("B", "b", supersedes="../a.md")},
    "glob": {**BASE, "kb/b.md": canonical("B", "b", applies_to="a.md")},
}


@pytest.mark.parametrize("kind", REFERRERS)
def test_a_new_name_is_escaped_or_refused(box, kind):
    box.write(REFERRERS[kind] | {"a.md": page("A", role="historical")})
    findings = box.findings()
    for name in NAMES:
        before = box.snapshot()
        answer = box.json("mv", "a.md", f"./{name}.md")
        if "error" in answer:
            assert answer["error"]["code"] == "unsafe-move" and name != "é ü"
            assert box.snapshot() == before
            continue
        assert answer["changed"] and not answer["undecided"], name
        assert len(box.findings()) == len(findings), name
        if kind == "wikilink":
            assert yaml.safe_load(box.read("b.md").split("---")[1]) == {"up": f"[[{name}|A]]", "see": [f"[[{name}]]"]}
        if kind == "glob":
            globs = Globs([yaml.safe_load(box.read("kb/b.md").split("---")[1])["applies_to"][0]])
            assert globs.match(f"{name}.md") and not globs.match("a.md"), name
        assert notes(box, f"{name}.md", "a.md") == {}


def test_names_that_pins_lists_and_imports_cannot_hold(box):
    skill = "---\nname: s\ndescription: S.\nmetadata:\n  applies_to: src/a.py, lib/**\n---\n"
    box.write({"src/a.py": "A = 1\n", "s/SKILL.md": skill, "b.md": page("B", pins='["src/a.py#A"]')})
    assert "A pin in b.md" in refusal(box, "src", "c#")
    assert "A glob in s/SKILL.md" in refusal(box, "src", "a,b")
    assert "No link could name" in refusal(box, "src", "a\nb")


def test_an_import_in_mdx_is_no_url(box):
    files = {"docusaurus.config.js": "x", "docs/a.mdx": "import P from './_p.mdx'\n", "docs/_p.mdx": "P\n"}
    assert notes(box.write(files), "docs/_p.mdx", "docs/_a part.mdx") == {}
    assert box.read("docs/a.mdx") == "import P from './_a part.mdx'\n"
    assert "An include in docs/a.mdx" in refusal(box, "docs/_a part.mdx", "docs/_it's.mdx")


def test_a_governed_folder_with_an_odd_name(box):
    box.write(BASE).json("mv", "kb", '"k" [b] #\'', code=0)
    assert Project(box.root).config.kb == ('"k" [b] #\'',)


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_submodules_are_left_to_git(box, tmp_path, is_checked_out):
    library = Sandbox(tmp_path / "library").commit({"x.md": "# X\n"})
    box.commit({"a.md": "# A\n"}).git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "v/lib")
    box.commit()
    if not is_checked_out:
        box.git("submodule", "deinit", "--all")
    assert "git mv" in refusal(box, "v", "w")
    assert "git mv" in refusal(box, "v/lib", "lib")
    assert "v/lib" in refusal(box, "a.md", "v/lib/d/a.md")


def test_worktrees_and_other_repositories(box):
    box.commit({"a.md": "# A\n", ".gitignore": "tree\n", "d/b.md": "# B\n"}).git("worktree", "add", "d/tree")
    assert "git worktree move" in refusal(box, "d", "e")
    Sandbox(box.root / "clone").commit({"c.md": "# C\n"})
    assert "a repository of its own" in refusal(box, "a.md", "clone")
    assert "a repository of its own" in refusal(box, "clone/c.md", "c.md")


def test_projects_within_and_around(box):
    box.commit({"a.md": "[b](p/b.md)\n", "p/sayso.toml": "version = 1\n", "p/b.md": "[a](../a.md)\n", "p/c.md": "C\n"})
    assert "sayso -C p mv" in refusal(box, "p/b.md", "b.md")
    assert "a project of its own" in refusal(box, "a.md", "p")
    for old, new, named in [("a.md", "z.md", "p/b.md"), ("p", "q/p", "q/p/b.md")]:
        assert [note["path"] for note in box.json("mv", "--dry-run", old, new)["undecided"]] == [named]
    assert box.json("mv", "--dry-run", "p", "q")["undecided"] == []
    box.root /= "p"
    assert list(notes(box, "b.md", "d.md")) == ["../a.md"]


def test_what_git_ignores(box):
    box.commit({".gitignore": "build/\n/d/*.env\n/e/*.png\n", "a.md": "# A\n", "d/a.env": "x", "d/a.png": "x"})
    assert "Git ignores build/a.md" in refusal(box, "a.md", "build/a.md")
    assert "Git ignores build" in refusal(box, "d", "build")
    named = notes(box, "d", "e")
    assert "no longer ignores" in named["e/a.env"] and "Git ignores it" in named["e/a.png"]


def test_symlinks(box):
    box.write({"real/a.md": "# A\n", "link": "-> real", "b.md": "[a](real/a.md)\n[a](link/a.md)\n", "s.txt": "-> b.md"})
    assert notes(box, "s.txt", "t.txt") == {}
    assert notes(box, "t.txt", "d/t.txt") == {"d/t.txt": "This symlink must be made again."}
    assert notes(box, "link/a.md", "link/c.md") == {"b.md": "Line 2: after the move, `link/a.md` leads to nothing."}
    assert box.read("b.md").startswith("[a](real/c.md)")


def test_a_page_leaves_a_site_and_comes_back(box):
    text = '<img src="../i.png">\n\n!!! note\n\n    [home](index.md)\n'
    box.write({"mkdocs.yml": MKDOCS, "docs/index.md": "[a](a.md)\n[a](a/)\n", "docs/a.md": text, "docs/i.png": "x"})
    assert set(notes(box, "docs/a.md", "a.md")) == {"a.md", "docs/index.md"}
    assert box.read("a.md").startswith('<img src="docs/i.png">')
    assert notes(box, "a.md", "docs/a.md") == {}
    assert (box.read("docs/a.md"), box.read("docs/index.md")) == (text, "[a](a.md)\n[a](a/)\n")


def test_the_navigation_stays_when_the_whole_site_moves(box):
    settings = f"{MKDOCS}nav: [index.md]\n"
    assert "mkdocs.yml" in notes(box.write({"mkdocs.yml": settings, "docs/index.md": "# A\n"}), "docs", "manual")
    assert box.read("mkdocs.yml") == settings


def test_a_sites_other_settings_are_named(box):
    box.write({"m/mkdocs.yml": f"{MKDOCS}extra_css: [css/a.css]\n", "m/docs/css/a.css": "x"})
    box.write({"d/docusaurus.config.js": "x", "d/sidebars.js": "['guide/a']", "d/docs/guide/a.md": "# A\n"})
    assert "`css/a.css`" in notes(box, "m/docs/css/a.css", "m/docs/b.css")["m/mkdocs.yml"]
    assert "`guide/a`" in notes(box, "d/docs/guide/a.md", "d/docs/b.md")["d/sidebars.js"]


def test_a_note_that_takes_over_a_wikilink_is_named(box):
    box.write({".obsidian/app.json": "{}", "deep/er/a.md": "# A\n", "b.md": "[[a]]\n", "c.md": "# C\n"})
    assert notes(box, "c.md", "a.md") == {"b.md": "Line 1: after the move, `a` no longer leads to deep/er/a.md."}


def test_a_link_that_leaves_its_folder_and_returns(box):
    box.write({"d/a.md": "[b](../d/b.md)\n", "d/b.md": "# B\n"})
    assert notes(box, "d", "e") == {}
    assert box.read("e/a.md") == "[b](b.md)\n"


def test_a_wikilink_names_as_many_folders_as_it_did(box):
    box.write({".obsidian/app.json": "{}", "en/d/a.md": "# A\n", "b.md": "[[a]] [[d/a]] [[en/d/a]]\n"})
    assert notes(box, "en/d", "en/x/e") == {}
    assert box.read("b.md") == "[[a]] [[e/a]] [[en/x/e/a]]\n"


def test_routes_of_an_unknown_generator_are_named(box):
    links = {"docs/a.md": "[x](./d/b)\n", "docs/z.md": "[x](/d/b.html#top)\n", "docs/other.md": "[x](/a)\n"}
    box.write({"docs/.vuepress/config.mjs": "x", "docs/d/b.md": "# B\n", **links})
    assert list(notes(box, "docs/d/b.md", "docs/d/c.md")) == ["docs/a.md", "docs/z.md"]


def test_a_shared_snippet_is_not_repaired_for_one_page_only(box):
    including = '--8<-- "part.md"\n'
    box.write({"mkdocs.yml": MKDOCS, "part.md": "[b](b.md)\n", "docs/a.md": including, "docs/b.md": including})
    assert list(notes(box, "docs/a.md", "docs/d/a.md")) == ["part.md"]
    assert box.read("part.md") == "[b](b.md)\n"


def test_globs_that_stop_covering_a_folder_are_named(box):
    box.write({"a.md": page("A", applies_to='["src/**/*.py"]'), "src/auth/a.py": "A = 1\n"})
    assert "does not cover auth/a.py" in notes(box, "src/auth", "auth")["a.md"]


@pytest.mark.parametrize("sign", ["LICENSE", "mkdocs.yml", "docusaurus.config.js", "docs/.obsidian/app.json"])
def test_random_moves_and_back_leave_every_byte(box, sign):
    files = {
        sign: "site_name: x\n",
        "README.md": "[a](docs/a.md#part) [d](docs/d)\n",
        "docs/a.md": "# A\n\n## Part\n\n[b](d/b.md) ![i](d/e/i.png)\n",
        "docs/d/b.md": "# B\n\n[a](../a.md#part) [c][]\n\n[c]: e/c.md\n",
        "docs/d/e/c.md": "# C\n\n[b](../b.md) ![i](i.png)\n",
        "docs/d/e/i.png": "x",
    }
    box.write(files)
    chance = random.Random(sign)
    for number in range(6):
        old = chance.choice(["docs/d", "docs/d/e", *list(files)[2:]])
        _, dot, extension = old.partition(".")
        new = f"{chance.choice(['', 'docs/', 'docs/x/y/'])}{number}{chance.choice(NAMES)}{dot}{extension}"
        named = notes(box, old, new)
        assert {path for path, _, _ in box.findings()} <= set(named), (old, new)
        notes(box, new, old)
        assert {path: box.read(path) for path in files} == files, (old, new)


def test_adopting_a_skill_whose_metadata_is_text(box):
    skill = "---\nname: s\ndescription: S.\nmetadata: text\n---\n\n# S\n\nStatus: accepted\n"
    answer = box.write({"d/s/SKILL.md": skill}).json("adopt", "d")
    assert any("is no set of keys" in note["message"] for note in answer["undecided"])
    assert box.read("d/s/SKILL.md") == skill
