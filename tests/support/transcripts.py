"""Running the examples of the manual as they are written.

A `console` block holds commands after `$ `, each followed by all that it prints; a line `...` stands for any lines.
A block with `title="PATH"` is a file that the reader saves.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support.sandbox import GIT_SETTINGS, program

_STEP = re.compile(r"^\$ (?P<command>.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)
_FILE_TITLE = re.compile(r'title="(.+)"')
_VARYING = re.compile(
    r"""
      \b[0-9a-f]{8,}\b                         # the id of a commit or a record
    | \d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*          # a moment
    | \d{8}-\d{6}\S*                           # a run of `consolidate`
    | \d+\.\d+(?=\ ?s\b|\ seconds)             # a duration
    | \d+\ seconds?(?=\ ago)                    # an age
    """,
    re.VERBOSE,
)


def steps(transcript):
    """Return each command of a `console` block with the output that is shown for it."""
    return _STEP.findall(transcript)


def follow(text, folder):
    """Do in `folder` what the page says. Yield each command, its output as shown, and its real output."""
    for block in MarkdownIt().parse(text):
        if block.type != "fence":
            continue
        title = _FILE_TITLE.search(block.info)
        if title:
            (folder / title[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / title[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "console":
            for command, shown in steps(block.content):
                yield command, shown, run(command, folder)


def run(command, folder):
    """Return all that the command prints, for a user whose home is the folder above."""
    if command.startswith("ssh-keygen "):
        program("ssh-keygen")
    if command.startswith(("sayso sandbox ", "sayso run ")):
        program("srt")
    home = folder.parent
    (home / ".gitconfig").write_text(GIT_SETTINGS)
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "HOME": str(home),
        "GIT_CONFIG_NOSYSTEM": "1",
        "LANG": "C.UTF-8",
    }
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    return done.stdout.decode()


def is_same(shown, real):
    pattern = ""
    for line in _VARYING.sub("#", shown).splitlines(keepends=True):
        pattern += r"(?:.*\n)*?" if line == "...\n" else re.escape(line)
    return bool(re.fullmatch(pattern, _VARYING.sub("#", real)))


def assert_examples_hold(text, folder):
    results = list(follow(text, folder))
    assert results
    for command, shown, real in results:
        assert is_same(shown, real), f"`{command}` printed:\n{real}"
