"""The rules of governed folders. Each rule's plain case is its own example."""

import pytest

from tests.support.documents import BASE, canonical, page
from tests.support.sandbox import published

SKILL = '---\nname: tidy\ndescription: "Tidies."\nmetadata:\n  role: "canonical"\n  owner: "{}"\n---\n# Tidy\n'
SOUND = {
    "as people type": {"kb/a.md": page("A", Role="Canonical", Owner="[Platform]", Topics="b, c", **{"review-by": ""})},
    "a draft": {
        "kb/a.md": page("A", role="draft", topics="auth, x", supersedes="2", applies_to="new/**", consumes="x")
    },
    "no and on are words": {"kb/no.md": page("N", role="owner"), "kb/a.md": canonical("A", "[on]", owner="no")},
    "globs": {"kb/a.md": canonical("A", "a", applies_to='"src/**/*.{py,pyi}, ./src/auth/, login.py, !src/gen/**"')},
    "other tools' keys": {"kb/a.md": canonical("A", "a", topic="x", reviewed_by="y", order="3", rule="z", id="[1]")},
    "none": {"kb/a.md": canonical("A", "a", supersedes="N/A", superseded_by="none", replaces="77")},
    "ungoverned": {"notes/a.md": canonical("A", "auth", owner="nobody", supersedes="gone.md", review_by="soon")},
    "CODEOWNERS": {"CODEOWNERS": "kb/ @ada\n", "kb/a.md": page("A", role="canonical", topics="a")},
    "a skill": {"kb/tidy/SKILL.md": SKILL.format("platform"), "kb/tidy/references/more.md": "No role.\n"},
    "still says Final": {"kb/a.md": page("A", role="historical", status="Final", superseded_by="0002-sessions")},
    "its own predecessor": {
        "kb/b.md": page("B", role="historical"),
        "kb/a.md": canonical("A", "a", "[b](b.md)", supersedes="b"),
    },
    "no numbers": {
        f"kb/{name}.md": page("D", role="draft") for name in ("s3-a", "s3-b", "2026-a", "2026-b", "0003-rollout.de")
    },
}
FAULTY = {
    "role/bad-value": {"kb/a.md": canonical("A", "a", review_by="2027-02-30")},
    "role/bad-value twice": {"kb/a.md": canonical("A", "a", Role="canonical")},
    "role/bad-value map": {"kb/a.md": canonical("A", "{a: b}")},
    "role/incomplete": {"kb/a.md": canonical("A", "[]")},
    "role/misspelt-key": {"kb/a.md": canonical("A", "a", appliesTo="src")},
    "role/contradicts-status": {"kb/a.md": page("A", "- Status: accepted", role="draft")},
    "role/duplicate-number": {"kb/03-other/README.md": page("A", role="draft")},
    "role/governs-nothing": {"kb/a.md": canonical("A", "a", applies_to='["src/**", "/login.py"]')},
    "owner/unknown": {"kb/tidy/SKILL.md": SKILL.format("nobody")},
    "owner/cycle": {"kb/a.md": page("A", role="owner", parent="a")},
    "supersession/cycle": {"kb/a.md": page("A", role="historical", superseded_by="a.md")},
    "supersession/still-canonical": {"kb/a.md": canonical("A", "a", supersedes="2")},
    "topic/no-source": {"kb/a.md": canonical("A", "a", consumes="auth/sessions")},
    "topic/no-source elsewhere": {"kb/a.md": canonical("A", "a", consumes='"standards:x"')},
    "front-matter/invalid": {"kb/owners/platform.md": "---\nrole: [owner\n---\n"},
}


@pytest.mark.parametrize("name", SOUND)
def test_sound(box, name):
    assert box.write(BASE | SOUND[name]).findings() == []


@pytest.mark.parametrize("name", FAULTY)
def test_one_fault_is_one_finding(box, name):
    assert [(path, rule) for path, _, rule in box.write(BASE | FAULTY[name]).findings()] == [
        (*FAULTY[name], name.split()[0])
    ]


def test_a_dead_link_in_history_is_a_warning(box):
    box.write(BASE | {"kb/a.md": page("A", "[x](gone.md)", role="historical")})
    assert [found["severity"] for found in box.json("check", code=0)["findings"]] == ["warning"]


def test_a_path_finds_a_conflict_from_either_side(box):
    box.write(BASE | {"kb/a.md": canonical("A", "auth")})
    assert box.findings("kb/0002-sessions.md") == box.findings("kb/a.md") == [("kb/a.md", 4, "topic/two-sources")]


def test_kb_is_governed_once_a_document_has_a_role(box):
    assert box.write({"kb/a.md": "# A\n"}).findings() == []
    assert box.write({"kb/b.md": page("B", role="reference")}).findings() == [("kb/a.md", 1, "role/missing")]


def test_the_schema_constrains_only_what_the_validator_tells_apart():
    """Documents are validated once for each shape, which keeps the values of these two keys alone."""
    schema = published("front-matter").schema
    properties = schema["properties"] | schema["else"]["then"]["properties"] | schema["$defs"]
    constrained = {key for key, rules in properties.items() if rules.keys() - {"description", "type", "$ref", "items"}}
    assert constrained == {"role", "review_by"}


@pytest.mark.parametrize(("other", "count"), [("std-007-v2-lids", 0), ("std-007-v1-cups", 1), ("std-007-cups", 1)])
def test_the_versions_of_one_record_share_its_number(box, other, count):
    records = {f"kb/{name}.md": page(name, role="draft") for name in ("std-007-v1-lids", other)}
    assert len(box.write(BASE | records).findings()) == count
