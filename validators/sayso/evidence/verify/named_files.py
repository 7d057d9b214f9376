"""The files that a command names, such as its own script."""

import re
from collections.abc import Iterator
from pathlib import Path

_WORD = re.compile(r"""[^\s;&|()<>=`'"]++""")
_QUOTED = re.compile(r"""'([^'\n]{1,300}+)'|"([^"\n]{1,300}+)\"""")
_MOVES = ("cd", "pushd", "-C", "--prefix", "--dir", "--cwd")
_WORKING_FOLDER = re.compile(r"\$PWD\b|\$\{PWD\}|\$\(pwd\)")
# Where these programs find the commands that they run.
_RECIPES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile"),
    "tox": ("tox.ini",),
    "nox": ("noxfile.py",),
    "npm": ("package.json",),
    "pnpm": ("package.json",),
    "yarn": ("package.json",),
    "bun": ("package.json",),
}


def named_places(command: str, folder: Path) -> Iterator[Path]:
    """Yield each place that a word of the command could mean, when it starts in `folder`. Most do not exist."""
    command = _WORKING_FOLDER.sub(".", command)
    words = _WORD.findall(command)
    folders = [folder]
    names = [single or double for single, double in _QUOTED.findall(command)]
    for previous, word in zip(["", *words], words, strict=False):
        if previous in _MOVES:
            folders += [folder / word, folders[-1] / word]
        if previous == "-m":
            names.append(word.replace(".", "/") + ".py")
        names.append(word.partition("::")[0])
        names.extend(_RECIPES.get(word, ()))
    for start in dict.fromkeys(folders):
        for name in dict.fromkeys(names):
            yield start / name
