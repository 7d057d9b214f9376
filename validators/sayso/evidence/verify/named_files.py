"""The files that a command names and does not make, such as its own script."""

import re
from collections.abc import Iterator
from pathlib import Path

_WORD = re.compile(r"""[^\s;&|()<>=`'"]++""")
_QUOTED = re.compile(r"""'([^'\n]{1,300}+)'|"([^"\n]{1,300}+)\"""")
_OUTPUT_FLAG = (
    r"-o|--?(?:\w{1,20}[.-]){0,2}(?:out|output|report|junit|html|log|results?|coverprofile)-?(?:file|path|xml)?"
)
# A file that the command makes, as in `>a`, `tee a`, `--junitxml a` and `--cov-report=xml:a`.
_OUTPUT = re.compile(
    rf"""(?:>|\b(?:tee|tee -a|touch) (?!-)|\s(?:{_OUTPUT_FLAG})[= ]) *+['"]?(?:\w{{1,9}}:)?({_WORD.pattern})""",
    re.IGNORECASE,
)
_SCRIPT_SUFFIXES = (".sh", ".py", ".js", ".mjs", ".cjs", ".ts")  # a flag before one of these is a mere switch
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
    outputs = {Path(name) for name in _OUTPUT.findall(command) if not name.endswith(_SCRIPT_SUFFIXES)}
    names = [name for name in names if Path(name) not in outputs]
    for start in dict.fromkeys(folders):
        for name in dict.fromkeys(names):
            yield start / name
