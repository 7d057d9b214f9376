import pytest

from sayso.rules.catalogue import all_rules


@pytest.mark.parametrize("rule", all_rules().values(), ids=lambda rule: rule.name)
def test_the_example_has_this_fault_alone_and_the_repair_mends_it(box, rule):
    box.write(rule.example)
    for path in (path for path, content in rule.example.items() if "| ID |" in content):
        box.write({path: box.read(path).replace("ID", box.json("evidence list")["records"][0]["id"])})
    args = ["site"] * (rule.command == "preflight")
    findings = box.json(rule.command, *args)["findings"]
    assert {(found["rule"], found["severity"]) for found in findings} == {(rule.name, rule.severity)}
    assert all(found["fix"] for found in findings)
    assert box.write(rule.repair).json(rule.command, *args, code=0)["findings"] == []


def test_a_rule_beats_its_family(box):
    settings = '[rules]\n"link/missing-anchor" = "warning"\n"link/*" = "off"\n'
    box.write({"sayso.toml": settings, "a.md": "[x](gone.md) [y](#gone)\n"})
    assert [found["severity"] for found in box.json("check", code=0)["findings"]] == ["warning"]
    assert box.run("check", "--strict").exit_code == 1


def test_outlines_are_taste_outside_governed_folders(box):
    assert box.write({"a.md": "text\n", "kb/b.md": "# One\n\n### Three\n\n# Two\n"}).findings() == []
