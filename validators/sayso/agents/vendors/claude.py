"""Claude Code reads AGENTS.md by itself only if no file of its own is in that folder or above."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sayso.agents.vendors.table import HIDING
from sayso.documents.instructions import block


def hider(root: Path) -> str | None:
    """The nearest such file, unless one of them imports AGENTS.md."""
    files = (folder / name for folder in (root, *root.parents) for name in HIDING)
    present = [file for file in files if os.path.lexists(file) and file != Path.home() / ".claude/CLAUDE.md"]
    if not present or any(_brings_in(file, root / block.FILE) for file in present):
        return None
    return Path(os.path.relpath(present[0], root)).as_posix()


def _brings_in(file: Path, wanted: Path) -> bool:
    with suppress(OSError):
        if file.resolve() == wanted.resolve():
            return True
        text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", file.read_text("utf-8-sig", "replace"))
        address = Path(os.path.relpath(wanted, file.parent)).as_posix()
        return bool(re.search(rf"(?<!\S)@(?:\./)?{re.escape(address)}\b", text))
    return False
