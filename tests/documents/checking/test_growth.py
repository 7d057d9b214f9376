"""Long and repetitive input gets the right answer, or is refused by the name of a limit."""

import json

import pytest

from sayso.documents.instructions import block
from sayso.documents.instructions.imports import imports_in_prose
from sayso.documents.knowledge.conventions import stage_of
from sayso.documents.knowledge.statements import Stage
from sayso.markdown import front_matter
from sayso.markdown.portable import make_portable, without_fence_options
from tests.support.documents import OWNER, canonical, page

DEEP_KEY = "a." * 100_000 + "a = 1\n"


def test_a_schema_pattern_that_runs_away_is_stopped(box):
    schema = {"properties": {"name": {"pattern": "^(a+)+$"}}}
    box.write({"sayso.toml": '[schemas]\n"*.md" = "s.json"\n', "s.json": json.dumps(schema)})
    assert box.write({"a.md": page("A", name="a" * 60)}).findings() == []
    result = box.write({"a.md": page("A", name="a" * 60 + "b")}).run("check")
    assert result.exit_code == 3
    assert "a.md with the schema `s.json` is over the limit of 1 second" in result.output


def test_too_many_braces_are_a_finding_in_a_document_and_an_error_in_the_settings(box):
    glob = "{a,b}" * 30
    [finding] = box.write(OWNER | {"kb/a.md": canonical("A", "[a]", applies_to=f'"{glob}"')}).json("check")["findings"]
    assert "over the limit of 1,024 alternatives" in finding["message"]
    box.write({"sayso.toml": f'exclude = ["{glob}"]'})
    assert box.json("check", code=2)["error"]["code"] == "glob-too-large"


@pytest.mark.parametrize(
    "text, limit",
    [
        (f"+++\n{DEEP_KEY}+++\n", "over 64 deep"),
        (f"---\na: &a {'x' * 100_000}\nb: [{'*a, ' * 9000}]\n---\n", "10,000,000 characters"),
        (f"---\na: b\n? {'x' * 100_000}\n: [{'a, ' * 9000}]\n---\n", "10,000,000 characters"),
    ],
    ids=["dotted key", "long alias", "long key"],
)
def test_front_matter_that_would_swell_is_refused(text, limit):
    assert limit in front_matter.read(text).error.message


@pytest.mark.parametrize("file, command", [("sayso.toml", "check"), ("kb/routes.toml", "recall")])
def test_a_deep_key_in_the_settings_is_refused(box, file, command):
    error = box.write({"a.md": "# A\n", file: DEEP_KEY}).json(command, code=2)["error"]
    assert "over 64 deep" in error["message"]


def test_long_fences_and_their_options():
    options = ' title="a"' * 100
    assert make_portable(f"```py{options}\n```") == f"```py{options}\n```"
    assert make_portable(f"```py{options} x\n```") == "```py\n```"
    assert without_fence_options("~" * 500_000 + "\n") == "~" * 500_000 + "\n"


def test_long_runs_in_instructions_and_statuses():
    assert [found.path for found in imports_in_prose("@" + "a" * 500_000 + "$ @b.md.")] == ["b.md"]
    assert block.find("# sayso:begin\n" * 100_000) is None
    assert len(block.markers("~" * 500_000 + "\n# sayso:begin\n")) == 1
    assert stage_of("-" * 500_000 + " draft --> accepted") is Stage.CURRENT


def test_a_long_line_of_paths_is_still_judged(box):
    box.write({"AGENTS.md": "`docs/a.md`, " * 1000 + "`docs/gone.md`\n", "docs/a.md": "# A\n"})
    assert box.findings() == [("AGENTS.md", 1, "agent/dead-path")]
