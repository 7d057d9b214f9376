"""The script to run in place of a user's, so that a failure anywhere in it fails it."""

import re
import shlex
import sys
from itertools import count
from pathlib import Path

from sayso.base.errors import CannotTell
from sayso.base.shell.functions import FUNCTIONS, JOB_FUNCTIONS
from sayso.base.shell.rewriting import rewrite
from sayso.base.shell.tree import UnknownSyntax

# What Sayso cannot read is mostly bash's, and bash has `pipefail`.
_FALLBACK = (
    "(set -o pipefail) 2>/dev/null || "
    "{ echo 'sayso: cannot read this as a script for sh. Correct it, or move it into a file.' >&2; exit 2; }; "
    "set -e -o pipefail; "
)
_NO_COMMAND = "echo sayso: there is no command to run. >&2 && exit 2"
_CMD_QUOTED = re.compile(r'"[^"]*+"|\^.|[<>]&|&&|\|\|')
_CMD_COMMENT = re.compile(r"(?:rem\b|::)", re.IGNORECASE)


def is_stricter(script: str) -> bool:
    """Return whether a plain shell could pass the script although a part of it failed, or nothing ran."""
    try:
        rewritten = rewrite(script, lambda inner: "" if is_stricter(inner) else inner)
    except UnknownSyntax:
        return True
    return rewritten.is_stricter or rewritten.is_empty


def for_this_system(script: str, notes: Path) -> str:
    """Return the strict form of a script for the system's shell. `notes` is a folder for it to use."""
    if sys.platform == "win32":
        return for_cmd(script)
    return for_sh(script, notes)


def for_sh(script: str, notes: Path) -> str:
    """Return the strict form of a script for `sh`. Its lines keep their numbers."""
    inner_folders = (notes / f"inner-{number}" for number in count())
    try:
        rewritten = rewrite(script, lambda inner: for_sh(inner, next(inner_folders)))
    except UnknownSyntax:
        return _FALLBACK + script
    if rewritten.is_empty:
        return _NO_COMMAND
    if not rewritten.is_stricter:
        return script
    functions = FUNCTIONS
    ending = ""
    if rewritten.has_jobs:
        functions += JOB_FUNCTIONS
        ending = "\n_sayso_finish"
    notes.mkdir(parents=True, exist_ok=True)
    (notes / "functions.sh").write_bytes(functions.encode())
    folder = shlex.quote(notes.as_posix())
    return f"_sayso_notes={folder}; . {folder}/functions.sh; set -e; {rewritten.script}{ending}"


def for_cmd(script: str) -> str:
    """Return the strict form of a script for cmd.exe, which by itself runs only the first line."""
    lines = [line.strip() for line in script.splitlines()]
    commands = [line for line in lines if line and not _CMD_COMMENT.match(line)]
    for command in commands:
        if re.search(r"[|&]", _CMD_QUOTED.sub("", command)):
            message = f"cmd.exe would hide a failure before the `|` or `&` in `{command}`."
            raise CannotTell("hidden-failure", message, "Join the commands with `&&`, or move them into a script.")
    if len(commands) == 1:
        return commands[0]
    return " && ".join(f"({command})" for command in commands) or _NO_COMMAND


def unsettled_exit_code(notes: Path) -> int:
    """Return the exit code of a failure that the script noted and never took up, as after `exec`. 0 is none."""
    for note in sorted(notes.rglob("[0-9]*")):
        codes = note.read_text().split()
        if codes:
            return int(codes[0])
    return 0
