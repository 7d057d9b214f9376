"""Find out whether a test failed only because something that the fix adds was not there yet."""

import re
from collections.abc import Iterator

from sayso.evidence.prove.additions import Additions
from sayso.evidence.prove.failures import ERROR_PREFIX, FRAME

_MAX_LINE_CHARACTERS = 600
_FRAME_DISTANCE = 6  # in lines from the error

# Each of these has the name in its only group.
_NOT_FOUND = (
    # Python
    r"(?:module '[\w.]+'|type object '\w+'|'(?!NoneType')[\w.]+' object) has no attribute '(\w+)'",
    r"<.{1,300}> (?:does not have the|has no) attribute '(\w+)'",
    r"name '(\w+)' is not defined",
    r"cannot import name '(\w+)'",
    r"No module named '?(?:\w+\.)*(\w+)",
    # JavaScript
    r"(?<![\w$])([\w$]+)\)?(?:\(\.\.\.\))? is not (?:a function|a constructor|defined|iterable)",
    r"(?:does not provide an export named|Named export) '([\w$]+)'",
    r"Cannot find (?:module|package) '(?:[^']*[/\\])?([\w-]+)[\w.]*'",
    r"Package subpath '(?:[^']*/)?([\w-]+)[\w.]*' is not defined",
    # A shell
    r": ([\w-]+): (?:command )?not found",
    # Java
    r"java\.lang\.(?:NoSuchMethod|AbstractMethod)(?:Error|Exception): [^(]{0,300}?(?<![\w$])([\w$]+)(?:\.<init>)?\(",
    r"java\.lang\.(?:NoSuchField|NoClassDefFound|ClassNotFound)(?:Error|Exception): (?:[\w$]+[./])*([\w$]+)$",
)
# A call that does not fit is about a new parameter, wherever the diff has it.
_DOES_NOT_FIT = (
    r"got an unexpected keyword argument '(\w+)'",
    r"(?<!\w)(\w+)\(\) (?:takes .{1,60} given|takes no arguments|missing \d+ required)",
)
_ABSENCE = re.compile("|".join(_NOT_FOUND + _DOES_NOT_FIT))
_ERROR_LINE = re.compile(
    ERROR_PREFIX + r"(?:(?:Attribute|Name|Import|ModuleNotFound|Type|Reference|Syntax|)Error\b|java\.lang\.[NC])"
    r"| *(?:error: ['\"]|→ )[\w$.(), ]+ is not |\S*python[\d.]*: "
)
_MISSING_FILE = re.compile(r"No such file or directory|ENOENT|[Cc]an(?:no|')t open")


def in_errors(additions: Additions, report: str) -> str | None:
    """Return a name that an error says was not found, and that the fix supplies."""
    lines = [line[:_MAX_LINE_CHARACTERS] for line in report.splitlines()]
    return next(_absent_names(additions, lines), None)


def _absent_names(additions: Additions, lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        if _MISSING_FILE.search(line):
            yield from sorted(additions.new_file_names.intersection(re.findall(r"[\w.-]+", line)))
        absence = _ABSENCE.search(line)
        if not absence or not absence.lastindex:
            continue
        name = absence[absence.lastindex]
        if not _ERROR_LINE.match(line):
            # An assertion can quote the error that it caught, or only use the same words.
            if name in additions.new_definitions - additions.old_words:
                yield name
            continue
        if name in additions.old_words and _raising_file(lines, number) in additions.fixed_file_names:
            continue  # the old code itself asked for the name, which is a true bug
        does_not_fit = absence.lastindex > len(_NOT_FOUND)
        if does_not_fit or name in additions.added_words or additions.has_wildcard:
            yield name


def _raising_file(lines: list[str], number: int) -> str | None:
    """Return the name of the file in which an error was raised, by the place where the output first shows it."""
    message = lines[number].rpartition("Error: ")[2].removeprefix("error: ").strip(" '\".→")
    first = next(index for index, line in enumerate(lines) if message in line)
    above = lines[max(first - _FRAME_DISTANCE, 0) : first + 1]
    below = lines[first + 1 : first + 1 + _FRAME_DISTANCE]
    # Python has the innermost frame last, and before the error. The others, and pytest's long form, have it after.
    frames = [line for line in reversed(above) if '", line ' in line or re.match(r"\S+:\d+: (?:in |\w+Error: )", line)]
    for line in frames + below:
        frame = FRAME.search(line)
        if frame:
            return frame[1]
    return None
