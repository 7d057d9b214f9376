"""Capture what a probe does, and refuse a probe that could never show a break."""

import os
import re
import shlex
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.evidence.baselines import probes
from sayso.evidence.baselines.probes import MASKED, NO_LINE_END, Observation, Probe, ProbeConditions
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
_NODE_MISSING_MODULE = "Error: Cannot find module "
_NODE_NO_IMPORTER = "requireStack: []"
_INTERPRETER = re.compile(r"(?:python[\d.]*|node|bash|sh|ruby|perl|java)(?:\.exe)?")
_INSTALLED_FOLDERS = ("node_modules", "vendor")


def capture(project: Project, probe: Probe, conditions: ProbeConditions) -> Observation:
    """Return what a probe does. It must do the same in a second run, and something else without the code."""
    _require_no_ignored_script(project, probe)
    observation = probes.observe(project, probe, conditions)
    _require_started(probe, observation)
    _require_something_shown(probe, observation)
    _require_steady(probe, observation, probes.observe(project, probe, conditions))
    _require_dependence_on_code(project, probe, conditions, observation)
    return observation


def _require_no_ignored_script(project: Project, probe: Probe) -> None:
    """Refuse a probe that opens with a file which git ignores: that is an old build, or no clone has it."""
    for word in _program_and_script(probe.command):
        file = Path(os.path.normpath(project.root / word))
        if not os.path.isfile(file) or not file.is_relative_to(project.root):
            continue
        path = file.relative_to(project.root)
        if project.tree.find(path.as_posix()).kind is EntryKind.IGNORED and not _is_installed(project.root, path):
            message = f"`{probe.command}` runs {path.as_posix()}, which git ignores, so it may be an old build."
            raise UsageError("idle-probe", message, "Build it in the probe, as in `make && build/tool`, or commit it.")


def _program_and_script(command: str) -> list[str]:
    """Return the path of a command's first program if it has one, and the script if that program is an interpreter."""
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError:
        return []
    while words and "=" in words[0]:  # a variable for the program
        del words[0]
    if not words:
        return []
    program, *arguments = words
    if _INTERPRETER.fullmatch(os.path.basename(program)):
        return [argument for argument in arguments if not argument.startswith("-")][:1]
    if os.path.dirname(program):
        return [program]
    return []


def _is_installed(root: Path, path: Path) -> bool:
    for folder in path.parents:
        is_environment = (root / folder / "pyvenv.cfg").exists() or (root / folder / "conda-meta").is_dir()
        if is_environment or folder.name in _INSTALLED_FOLDERS:
            return True
    return False


def _require_started(probe: Probe, observation: Observation) -> None:
    lines = observation.get("stderr", [])
    if "2>&1" in probe.command:
        lines = lines + observation.get("stdout", [])
    has_no_importer = any(_NODE_NO_IMPORTER in line for line in lines)
    for line in lines:
        if _NOTHING_TO_START.match(line) or (has_no_importer and line.startswith(_NODE_MISSING_MODULE)):
            message = f"`{probe.command}` did not find what it should run: {line}"
            raise CannotTell("cannot-start", message, "Check the spelling. A probe starts at the project's root.")


def _require_something_shown(probe: Probe, observation: Observation) -> None:
    output = "".join("".join(lines) for part, lines in observation.items() if part != "exit code")
    if MASKED in output and not output.replace(MASKED, "").replace(NO_LINE_END, "").strip():
        message = f"The masks hide all that `{probe.command}` prints and writes."
        raise UsageError("idle-probe", message, "Mask only the part that varies.")
    if probe.is_listing and not "".join(observation.get("stdout", [])).strip():
        message = f"`{probe.command}` lists nothing."
        raise UsageError("idle-probe", message, "Make it print a line for each promise, or use --probe.")


def _require_steady(probe: Probe, first: Observation, second: Observation) -> None:
    change = next(probes.compare(probe._replace(is_listing=False), first, second), None)
    if change:
        message = f"`{probe.command}` is unstable: {change.why} between two runs.\n- {change.before}\n+ {change.after}"
        fix = "Mask the part that varies with --mask REGEX, or fix the seed or clock."
        raise UsageError("unstable-probe", message, fix)


def _require_dependence_on_code(
    project: Project, probe: Probe, conditions: ProbeConditions, observation: Observation
) -> None:
    try:
        without_code = probes.observe(project, probe, conditions, without_code=True)
    except CannotTell:
        return
    if without_code == observation:
        message = f"`{probe.command}` says nothing about the code: it does the same when the project's files are gone."
        fix = "Check its spelling, and that it runs the working tree's code and not an installed copy."
        raise UsageError("idle-probe", message, fix)
