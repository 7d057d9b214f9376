"""`check --fix` follows a rename only when more than git's likeness speaks for it."""

import pytest

from tests.support.documents import page

BODY = "This connector is maintained by the platform team.\n" * 10


@pytest.mark.parametrize(
    ("old", "old_text", "new", "new_text", "is_repaired"),
    [
        ("redis.md", page("Redis", BODY), "kafka.md", page("Kafka", BODY), False),
        ("redis.md", page("Connector", BODY + "6379"), "kafka.md", page("Connector", BODY + "9092"), False),
        ("redis/use.md", page("Use", BODY + "Redis"), "kafka/use.md", page("Use", BODY + "Kafka"), False),
        ("a/use.md", page("Use Redis", BODY), "b/use.md", page("Use Kafka", BODY), False),
        ("redis.md", page("Redis", BODY), "cache.md", page("Redis", BODY + "More."), True),
        ("redis.md", page("Redis", BODY), "d/redis.md", page("Using Redis", BODY), True),
    ],
)
def test_a_page_from_the_same_template_is_only_suggested(box, old, old_text, new, new_text, is_repaired):
    box.commit({"index.md": f"[x]({old})\n", old: old_text}).commit({old: "", new: new_text})
    fixes = [finding["fix"] for finding in box.json("check", "--fix")["findings"]]
    assert fixes == ([] if is_repaired else [f"Did you mean `{new}`?"])
    assert box.read("index.md") == f"[x]({new if is_repaired else old})\n"


def test_one_of_two_equal_copies_is_no_answer(box):
    box.commit({"index.md": "[x](a.md)\n", "a.md": BODY}).commit({"a.md": "", "b.md": BODY, "c.md": BODY})
    assert box.json("check", "--fix", code=1)["fixed"] == []


def test_a_repair_in_the_navigation_stays_yaml(box):
    box.commit({"mkdocs.yml": "nav: [a.md, data.md] # a.md\n", "docs/a.md": BODY, "docs/data.md": "# D\n"})
    box.git("mv", "docs/a.md", "docs/[a], b.md")
    box.json("check", "--fix", code=0)
    assert box.read("mkdocs.yml") == 'nav: ["[a], b.md", data.md] # a.md\n'
