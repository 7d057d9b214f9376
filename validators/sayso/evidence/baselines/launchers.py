"""Refuse a probe whose launcher, such as a shell, Python or npm, never gets as far as the project's code."""

import json
import os
import re
import shlex
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import is_python_environment
from sayso.evidence.baselines.probes import Observation, Probe
from sayso.filetree import EntryKind
from sayso.project.project import Project

# What a launcher says when it does not find what it should start. A program's own "no such file" fits none of these.
_NOTHING_TO_START = re.compile(
    r"""
      \S*(?:[Pp]ython|pypy)[\w.]{0,12}:\ (?:can't\ open\ file|can't\ find\ '__main__'|No\ module\ named
                                          |Error\ while\ finding\ module)
    | (?:\S*/)?(?:ba|da|z|k)?sh:\ .*(?:not\ found|No\ such\ file(?:\ or\ directory)?|Permission\ denied)$
    | (?:\S*/)?env:\ .*No\ such\ file
    | '.*'\ is\ not\ recognized\ as\ an\ internal\ or\ external\ command
    | g?make(?:\[\d+\])?:\ \*\*\*\ (?:No\ rule\ to\ make\ target|No\ targets\ specified)
    | g?make(?:\[\d+\])?:\ \*\*\*\ .*Error\ 127$
    | npm\ (?:error|ERR!)\ (?:Missing\ script|enoent|could\ not\ determine\ executable)
    | error\ Command\ ".*"\ not\ found | \s?ERR_PNPM_NO_SCRIPT
    | stat\ \S+:\ (?:directory\ not\ found|no\ such\ file\ or\ directory)$
    | package\ \S+\ is\ not\ in\ (?:std|GOROOT) | no\ required\ module\ provides\ package | no\ Go\ files\ in
    | go:\ (?:go\.mod\ file\ not\ found|cannot\ find\ main\ module)
    | error:\ (?:no\ (?:bin|example|test)\ target\ named|a\ bin\ target\ must\ be|could\ not\ find\ `Cargo\.toml`
                |no\ such\ (?:sub)?command:\ `)
    | Error:\ (?:Could\ not\ find\ or\ load\ main\ class|Unable\ to\ access\ jarfile)
    | Can't\ open\ perl\ script | ruby:\ No\ such\ file\ or\ directory\ --
    """,
    re.VERBOSE,
)
_MISSING_IMPORT = re.compile(
    r"(?:ModuleNotFoundError: No module named|Error(?: \[\w+\])?: Cannot find (?:module|package)) '(?P<name>[^']+)'"
)
_NODE_HAS_NO_IMPORTER = "  requireStack: []"
_INTERPRETER = re.compile(r"(?:python[\d.]*|node|bash|sh|ruby|perl|java)(?:\.exe)?")
_INSTALLED_FOLDERS = ("node_modules", "vendor")
_QUIET_NPM_OPTIONS = ("-s", "--silent", "--if-present")


def require_no_ignored_script(project: Project, probe: Probe) -> None:
    """Refuse a probe that opens with a file which git ignores: that is an old build, or no clone has it."""
    for word in _program_and_script(probe.command):
        file = Path(os.path.normpath(project.root / word))
        if not os.path.isfile(file) or not file.is_relative_to(project.root):
            continue
        path = file.relative_to(project.root)
        if project.tree.find(path.as_posix()).kind is EntryKind.IGNORED and not _is_installed(project.root, path):
            message = f"`{probe.command}` runs {path.as_posix()}, which git ignores, so it may be an old build."
            raise UsageError("idle-probe", message, "Build it in the probe, as in `make && build/tool`, or commit it.")


def require_started(project: Project, probe: Probe, observation: Observation) -> None:
    """Refuse a probe that did not find its script, or something that the script imports."""
    lines = observation.get("stderr", [])
    if "2>&1" in probe.command:
        lines = lines + observation.get("stdout", [])
    words = _words(probe.command)
    # A module that the probe names as an argument is the input of an error case, unless Node was to start with it.
    inputs = {os.path.basename(word) for word in words}
    if _NODE_HAS_NO_IMPORTER in lines:
        inputs.clear()
    signs = [line for line in lines if _NOTHING_TO_START.match(line) or _lacks_an_import(line, inputs)]
    if _names_a_missing_npm_script(project, words):
        signs.append("package.json has no such script.")
    if signs:
        message = f"`{probe.command}` did not find what it should run: {signs[0]}"
        fix = "Check the spelling, and that it works from the project's root. If that error is meant, --mask its line."
        raise CannotTell("cannot-start", message, fix)


def _lacks_an_import(line: str, inputs: set[str]) -> bool:
    missing = _MISSING_IMPORT.match(line)
    return missing is not None and os.path.basename(missing["name"]) not in inputs


def _names_a_missing_npm_script(project: Project, words: list[str]) -> bool:
    """Return whether the command is `npm run` of a script that is not there, which a quiet npm does not say."""
    match [word for word in words if word not in _QUIET_NPM_OPTIONS]:
        case [program, "run", script] | [program, "run", script, "--", *_] if Path(program).stem == "npm":
            try:
                return script not in json.loads(project.tree.text_or_nothing("package.json"))["scripts"]
            except (ValueError, KeyError, TypeError):
                return False
    return False


def _words(command: str) -> list[str]:
    """Return the words of a command, without the variables that are set before its program."""
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError:
        return []
    while words and "=" in words[0]:
        del words[0]
    return words


def _program_and_script(command: str) -> list[str]:
    """Return the path of a command's first program if it has one, and the script if that program is an interpreter."""
    words = _words(command)
    if not words:
        return []
    program, *arguments = words
    if _INTERPRETER.fullmatch(os.path.basename(program)):
        return [argument for argument in arguments if not argument.startswith("-")][:1]
    if os.path.dirname(program):
        return [program]
    return []


def _is_installed(root: Path, path: Path) -> bool:
    return any(is_python_environment(root / folder) or folder.name in _INSTALLED_FOLDERS for folder in path.parents)
