"""Bad input costs one error on that file."""

import os

import pytest

from sayso.markdown import parse

GUIDE = "---\ntitle: Größe\n---\n\n# Größe\n\n[ok](#größe) [ü](gone.md)\n"
OTHER = {"other.md": "[x](gone.md)\n"}
BOTH = [("bad.md", "file/unreadable"), ("other.md", "link/missing-file")]


def blamed(box):
    return [(path, rule) for path, _, rule in box.findings()]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_saved_forms_read_alike(box, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    box.write({"ü b/概要.md": saved(GUIDE), "skip.md": "[x](no.md)\n", "sayso.toml": saved('exclude = ["skip.md"]\n')})
    [found] = box.json("check")["findings"]
    assert (found["path"], found["line"], found["column"]) == ("ü b/概要.md", 7, 14)


@pytest.mark.parametrize(
    "content", [b"# Gr\xf6\xdfe\n", b"PK\x03\x04\0\0\0\0", "x" * 10_000_001, "-> bad.md"], ids=lambda c: repr(c[:9])
)
def test_a_bad_file(box, content):
    assert blamed(box.write({"bad.md": content, **OTHER})) == BOTH


def test_a_named_pipe_is_not_waited_for(box):
    os.mkfifo(box.root / "bad.md")
    assert blamed(box.write(OTHER)) == BOTH


def test_nothing_outside_is_read(box, tmp_path):
    (tmp_path / "private.md").write_text("[x](marmalade.md)\n")
    site = {"mkdocs.yml": "markdown_extensions: [pymdownx.snippets]\n", "docs/a.md": '--8<-- "../private.md"\n'}
    box.write({"bad.md": "-> ../private.md", **site})
    assert blamed(box) == [("bad.md", "file/unreadable"), ("docs/a.md", "link/broken-include")]
    assert "marmalade" not in box.run("check").output


def test_a_parser_panic(box, monkeypatch):
    class Panic(BaseException):
        pass

    def scan(text, *args, real=parse.Scan, **options):
        if "boom" in text:
            raise Panic
        return real(text, *args, **options)

    monkeypatch.setattr(parse, "Scan", scan)
    assert blamed(box.write({"bad.md": "boom\n", **OTHER})) == BOTH


def test_a_name_that_is_not_unicode(box):
    box.write({os.fsdecode(b"caf\xe9.md"): "[x](gone.md)\n"}).settle()
    assert len(box.findings()) == len(box.findings()) == 1


def test_includes_have_a_limit(box):
    chain = {f"parts/{n}.txt": f'--8<-- "parts/{n + 1}.txt"\n' for n in range(30)}
    box.write({"mkdocs.yml": "markdown_extensions: [pymdownx.snippets]\n", "docs/a.md": chain["parts/0.txt"], **chain})
    [found] = box.json("check")["findings"]
    assert "over 16 deep" in found["message"]


def test_a_broken_site_configuration(box):
    box.write({"mkdocs.yml": "site_name: x\nnav: [a\n", "docs/a.md": "[x](gone.md)\n"})
    assert box.findings() == [("docs/a.md", 1, "link/missing-file"), ("mkdocs.yml", 2, "file/unreadable")]
