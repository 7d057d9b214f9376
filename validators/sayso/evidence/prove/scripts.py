"""Find the files that a command runs as its test, whatever they are called."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from sayso.evidence.prove.command import program_name, program_position

_SHELLS = {"sh", "bash", "dash", "zsh"}
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn"}
_INTERPRETERS = {"python", "pypy", "node", "tsx", "ts-node", "deno", "bun", "java", "ruby", "perl", "php", *_SHELLS}
_RUNNERS_OF_ANY_FILE = {"pytest", "unittest", "doctest", "mocha", "--test"}
_OPTIONS_WITH_A_VALUE = {
    *("-W", "-X", "-k", "-p", "--cov", "--source"),
    *("-r", "--require", "--import", "--loader", "-g", "--grep"),
    *("-cp", "-classpath", "--class-path"),
}
_MAX_DEPTH = 4


def files_run_as_test(command: Sequence[str], folder: Path, depth: int = 0) -> Iterator[Path]:
    """Yield the scripts whose exit code is the command's, and the files that it hands to a runner."""
    if not command or depth > _MAX_DEPTH:
        return
    program, *arguments = command[program_position(command) :]
    name = program_name(program)
    if name in _SHELLS and len(arguments) > 1 and re.fullmatch("-[a-z]{0,4}c", arguments[0]):
        yield from _files_run_by_shell(arguments[1], folder, depth)
    elif name in _PACKAGE_MANAGERS:
        yield from _files_run_by_shell(_package_script(arguments, folder), folder, depth)
    elif name == "make":
        yield folder / "Makefile"
        yield from _files_run_by_shell(_recipe(arguments, folder), folder, depth)
    else:
        for file in _files_named(_test_words(program, arguments), folder):
            yield file
            if file.suffix == ".sh":
                yield from _files_run_by_shell(_read(file), folder, depth)


def _test_words(program: str, arguments: list[str]) -> list[str]:
    name = program_name(program)
    operands = _operands(arguments)
    if "--doctest-modules" in arguments or "doctest" in arguments:
        return [word for word in operands if not word.endswith(".py")]  # a module's doctests are kept by themselves
    if not _RUNNERS_OF_ANY_FILE.isdisjoint([name, *arguments]):
        return operands
    if name in _INTERPRETERS:
        return operands[:1]
    if name == "go" and operands[:1] == ["run"]:
        return operands[1:2]
    if PurePath(program).name != program:
        return [program]
    return []


def _operands(arguments: list[str]) -> list[str]:
    pairs = zip(["", *arguments], arguments, strict=False)
    return [word for previous, word in pairs if not word.startswith("-") and previous not in _OPTIONS_WITH_A_VALUE]


def _files_named(words: list[str], folder: Path) -> Iterator[Path]:
    """Yield the file that each word stands for, as a path, a test's id, a module or a class."""
    for word in words:
        path, _, _test_name = word.partition("::")
        module = path.replace(".", "/")
        for name in (path, f"{path}.js", f"{module}.py", f"{module}.java"):
            if _is_file(folder / name):
                yield folder / name
                break


def _files_run_by_shell(script: str, folder: Path, depth: int) -> Iterator[Path]:
    """Follow a script's last command, which decides its exit code. Those before it may run the fixed program."""
    lines = [line for line in script.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    if not lines:
        return
    lexer = shlex.shlex(lines[-1], posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return
    last_command: list[str] = []
    for word in words:
        if word not in (";", "&&", "||", "|"):
            last_command.append(word)
            continue
        if len(last_command) == 2 and last_command[0] == "cd":
            folder = folder / last_command[1]
        last_command = []
    yield from files_run_as_test(last_command, folder, depth + 1)


def _package_script(arguments: list[str], folder: Path) -> str:
    names = [word for word in _operands(arguments) if word != "run"]
    try:
        return str(json.loads(_read(folder / "package.json"))["scripts"][names[0]])
    except (ValueError, LookupError, TypeError):
        return ""


def _recipe(arguments: list[str], folder: Path) -> str:
    targets = _operands(arguments)
    if not targets:
        return ""
    rule = re.search(rf"^{re.escape(targets[-1])}:.*\n((?:\t.*\n?)+)", _read(folder / "Makefile"), re.MULTILINE)
    if not rule:
        return ""
    return rule[1].replace("\t@", "\t")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a word of a command can be too long for a path
        return False


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
