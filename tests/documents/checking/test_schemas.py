import json

import pytest

BOUND = {"sayso.toml": '[schemas]\n"blog/*.{md,mdx}" = "s/post.json"\n', "a.md": "# Unbound\n"}
POST = {
    "properties": {"date": {"format": "date"}, "tags": {"items": {"$ref": "tag.yaml"}}},
    "additionalProperties": False,
}


def test_each_fault_stands_at_its_line(box):
    text = "---\ndate: 2026-02-30\ntags:\n  - news\n  - nesw\nextra: 1\n---\n"
    box.write({**BOUND, "s/post.json": json.dumps(POST), "s/tag.yaml": "enum: [news]\n", "blog/a.md": text})
    assert box.findings() == [("blog/a.md", line, "front-matter/schema") for line in (2, 5, 6)]


@pytest.mark.parametrize(
    ("schema", "code"), [("{", 2), ('{"type": 3}', 2), ('{"$ref": "https://example.invalid/s.json"}', 3), (None, 2)]
)
def test_a_schema_that_cannot_be_used_is_no_pass(box, schema, code):
    box.write({**BOUND, "blog/a.md": "# A\n", **({"s/post.json": schema} if schema else {})})
    assert "s/post.json" in box.json("check", code=code)["error"]["message"]
