import json

from sayso.documents.suppressions import FILE
from tests.support.sandbox import published


def test_comments(box):
    lines = [
        "<!-- sayso-ignore: link/missing-file -- made by the release job -->",
        "",
        "[a](a1.md)",
        "[b](b.md) <!-- sayso-ignore -->",
        "[c](c.md) `<!-- sayso-ignore -->`",
        "[d](#d) <!-- sayso-ignore: link/missing-ancor -->",
    ]
    box.write({"a.md": "\n".join(lines), "whole.md": "[a](x.md)\n\n<!-- sayso-ignore-file: link/* -->\n"})
    assert box.findings() == [
        ("a.md", 5, "link/missing-file"),
        ("a.md", 6, "link/missing-anchor"),
        ("a.md", 6, "suppression/unused"),
    ]
    assert box.json("check")["suppressed"] == 3


def test_an_old_repository_fails_on_new_faults_only(box):
    box.write({"a.md": "[x](gone.md)\n\n[y](lost.md)\n"})
    assert box.run("check", "--suppress-all", "--dry-run").exit_code == 0
    assert not (box.root / FILE).exists()
    assert box.json("check", "--suppress-all", code=0)["suppressed"] == 2
    published("suppressions").validate(json.loads(box.read(FILE)))

    box.write({"a.md": "# Moved\n\n[y](lost.md)\n\n[x](gone.md)\n"})
    assert box.findings() == []

    box.write({"a.md": "[x](gone.md)\n\n[again](gone.md)\n"})
    assert box.findings() == [(FILE, 1, "suppression/unused"), ("a.md", 3, "link/missing-file")]
    box.run("check", "--prune-suppressions")
    assert box.findings() == [("a.md", 3, "link/missing-file")]


def test_a_path_adds_its_own_and_keeps_the_others(box):
    box.write(dict.fromkeys(("a.md", "b.md", "c.md"), "[x](gone.md)\n"))
    box.run("check", "--suppress-all", "a.md")
    box.run("check", "--suppress-all", "b.md")
    assert box.findings() == [("c.md", 1, "link/missing-file")]


def test_a_damaged_file_is_named_and_never_overwritten(box):
    box.write({"a.md": "[x](gone.md)\n", FILE: "<<<<<<< HEAD\n"})
    assert FILE in box.json("check", "--suppress-all", code=2)["error"]["message"]
    assert box.read(FILE) == "<<<<<<< HEAD\n"


def test_a_comment_for_a_family_that_is_off_is_not_unused(box):
    box.write({"a.md": "<!-- sayso-ignore link/* -->\n[a](gone.md)\n", "sayso.toml": '[rules]\n"link/*" = "off"\n'})
    assert box.findings() == []
    box.write({"a.md": "<!-- sayso-ignore link/* -->\nText.\n", "sayso.toml": '[rules]\n"link/wrong-case" = "off"\n'})
    assert box.findings() == [("a.md", 1, "suppression/unused")]
