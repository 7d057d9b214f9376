"""The manual against the product."""

import re
import shlex

import click
import pytest

import sayso
from sayso.cli.main import main
from sayso.renderers.verdicts import UncheckedReason
from tests.reference import generated
from tests.support.sandbox import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("kb/**/*.md"), *REPOSITORY.glob("skills/**/*.md")])
COMMAND = re.compile(r"`(sayso [^`\n]+)`|^(?:\$ | *)(sayso [a-z-][^\n|>]*)$", re.MULTILINE)


@pytest.mark.parametrize("name", generated())
def test_generated_files_are_current(name):
    assert (REPOSITORY / name).read_text(encoding="utf-8") == generated()[name], "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_every_command_and_flag_in_the_manual_exists(page):
    for match in COMMAND.finditer(page.read_text(encoding="utf-8")):
        words = shlex.split(match[1] or match[2], comments=True)[1:]
        words = words[2:] if words[0] in ("-C", "[-C") else words
        if not words or not re.fullmatch("[a-z]+", words[0]):
            continue
        command = main.get_command(click.Context(main), words[0])
        if isinstance(command, click.Group):
            named = words[1] if words[1:] and not words[1].startswith("-") else command.default
            command = command.commands.get(named) if named else command
        assert command, match[0]
        words = words[: words.index("--")] if "--" in words else words
        flags = {flag for parameter in command.params for flag in parameter.opts} | {"--help", "--"}
        assert {word for word in words if word.startswith("--")} <= flags, match[0]


def test_every_reason_for_not_checking_is_explained():
    page = (REPOSITORY / "kb/checking.md").read_text(encoding="utf-8")
    assert [reason for reason in UncheckedReason if f"`{reason}`" not in page] == []


def test_the_public_api_is_documented_and_loads():
    page = (REPOSITORY / "kb/python-api.md").read_text(encoding="utf-8")
    for name in sayso.__all__:
        assert getattr(sayso, name) is not None
        assert f"`{name}" in page


def test_the_api_example_runs(box, monkeypatch, capsys):
    monkeypatch.chdir(box.write({"a.md": "[x](gone.md)\n"}).root)
    exec(re.search(r"```python\n(.*?)```", (REPOSITORY / "kb/python-api.md").read_text(), re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("a.md 1 link/missing-file\n")
