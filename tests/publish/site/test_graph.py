from itertools import combinations
from xml.etree import ElementTree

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


def test_two_hundred_cards_do_not_overlap(box):
    many = {
        f"kb/d{n}.md": canonical("D", f"t{n}", owner=f"o{n % 7}", supersedes=f"d{n - 1}" * bool(n % 6))
        for n in range(200)
    }
    picture = ElementTree.fromstring(box.write(many).run("graph", "--format", "svg").output)
    cards = [
        [int(card.get(key)) for key in ("x", "y", "width", "height")]
        for card in picture.iterfind(".//*[@class='card']")
    ]
    assert len(cards) == 200
    assert all(
        x + width <= int(picture.get("width")) and y + height <= int(picture.get("height"))
        for x, y, width, height in cards
    )
    assert all(abs(a[0] - b[0]) >= a[2] or abs(a[1] - b[1]) >= a[3] for a, b in combinations(cards, 2))
