import sys
from xml.etree import ElementTree

import pytest

from tests.support.documents import BASE, canonical, page

HOSTILE = {"kb/a.md": page("A", role="draft", title="""'x"]; <script>&\\'""")}


def test_json(box):
    assert [tuple(edge.values()) for edge in box.write(BASE | {"README.md": "# Read me\n"}).json("graph")["edges"]] == [
        ("kb/0002-sessions.md", "governs", "code:src/auth/**"),
        ("kb/0002-sessions.md", "source-of", "topic:auth"),
        ("kb/0002-sessions.md", "supersedes", "kb/0001-jwt.md"),
        ("kb/0003-rollout.md", "consumes", "topic:auth"),
        ("kb/0003-rollout.md", "source-of", "topic:deploy"),
        ("owner:platform", "owns", "kb/0002-sessions.md"),
        ("owner:platform", "owns", "kb/0003-rollout.md"),
    ]


def test_around_one_topic(box):
    box.write(BASE | {"kb/a.md": canonical("A", "far")})
    paths = {node["id"] for node in box.json("graph", "Deploy")["nodes"] if node["role"]}
    assert paths == {"kb/0002-sessions.md", "kb/0003-rollout.md"}
    assert box.json("graph", "deplyo", code=2)["error"]["fix"] == "Did you mean `deploy`?"


def test_titles_stay_text(box):
    box.write(HOSTILE)
    assert '["x#34;#93;#59; #60;script#62;#38;#92;<br>kb/a.md"]' in box.run("graph").output
    assert r'label="x\"]; <script>&\\\nkb/a.md"' in box.run("graph", "--format", "dot").output
    assert 'x"]; <script>&\\' in ElementTree.fromstring(box.run("graph", "--format", "svg").output).itertext()


@pytest.mark.parametrize("count", [10, 200])
def test_each_document_is_a_link_in_the_svg(box, count):
    many = {f"kb/d{n}.md": canonical("D", f"t{n}", owner=f"o{n % 7}", consumes=f"t{n // 2}") for n in range(count)}
    picture = ElementTree.fromstring(box.write(many).run("graph", "--format", "svg").stdout)
    links = {link.get("{http://www.w3.org/1999/xlink}href") for link in picture.iterfind(".//{*}a")}
    assert links == set(many)
    assert {"(canonical)", "consumes"} <= set(picture.itertext())
    assert "o6" in "".join(picture.itertext())


def test_without_graphviz_the_svg_is_a_list(box, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    done = box.write(BASE | HOSTILE).run("graph", "--format", "svg")
    picture = ElementTree.fromstring(done.stdout)
    lines = [line.text for line in picture.iterfind(".//{*}text")]
    assert {"Sign in with JWT (historical)", "→ supersedes Sign in with JWT", 'x"]; <script>&\\ (draft)'} <= set(lines)
    assert "kb/0001-jwt.md" in {link.get("href") for link in picture.iterfind(".//{*}a")}
    assert "[site]" in done.stderr
