import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

MKDOCS = """\
site_name: Case
theme: {name: material, font: false}
plugins: []
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.snippets
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
"""
CASES = Path(__file__).parent / "cases"


def all_cases():
    for file in sorted(CASES.glob("*.txt")):
        yield from cases(file.stem)


def cases(name):
    text = (CASES / f"{name}.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^=== ([^\"\n]+)\n", text)
    for title, case in zip(parts[::2], parts[1::2], strict=True):
        _, *pieces = re.split(r"(?m)^--- (.+)\n", case)
        files = {path: content.rstrip("\n") + "\n" for path, content in zip(pieces[::2], pieces[1::2], strict=True)}
        if name == "mkdocs":
            files["mkdocs.yml"] = MKDOCS + files.pop("+", "")
        yield pytest.param(files, id=f"{name}: {title}")


@pytest.mark.parametrize("files", [*all_cases()])
def test_exactly_the_bad_lines_are_blamed(box, files):
    bad = {(path, n) for path, text in files.items() for n, line in enumerate(text.split("\n"), 1) if "BAD" in line}
    box.write(files).settle()
    for _ in ("cold", "cached"):
        assert {(path, line) for path, line, rule in box.findings() if rule.startswith("link/")} == bad


class BuiltPage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.href = set(), [], None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.ids.add(dict(attrs).get("id"))
        self.href = dict(attrs).get("href")

    def handle_data(self, data):
        if self.href is not None and data in ("ok", "BAD"):
            self.links.append((self.href, data))


@pytest.mark.parametrize("files", [*cases("mkdocs")])
def test_the_cases_agree_with_a_real_build(box, files, monkeypatch):
    monkeypatch.chdir(box.write(files).root)
    build(load_config("mkdocs.yml"))
    site = box.root / "site"
    links = [(page, *link) for page in site.rglob("*.html") for link in BuiltPage(page).links]
    assert len(links) == len(re.findall(r"[\[>](?:ok|BAD)[\]<]", "".join(files.values())))
    for page, href, label in links:
        url = urlsplit(urljoin(f"/{page.relative_to(site).as_posix()}", href))
        file = site / unquote(url.path).lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        alive = file.is_file() and (not url.fragment or unquote(url.fragment) in BuiltPage(file).ids)
        assert alive == (label == "ok"), href
