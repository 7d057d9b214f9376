"""Find out whether a test failed only because something that the fix adds was not there yet."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from sayso.evidence.prove.failures import ERROR_PREFIX, FRAME
from sayso.evidence.prove.fix import Fix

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
# These bring in names that the diff does not spell out.
_WILDCARD = re.compile(r"(?:import|export) \*|\bextends\b|^class \w+\(|\.\.\.require|Object\.assign", re.MULTILINE)
_DEFINITION = re.compile(r"\b(?:def |class |function\*? |const |let |var |exports\.|self\.)([\w$]+)|^(\w+) =", re.M)
_EXPORT = re.compile(r"\bexports\.([\w$]+) ?=|\bexport (?:async )?\w+ ([\w$]+)|\bexport(?:s =)? \{([^}]{0,2000})")
_UNDEFINED_VALUE = re.compile(
    r"^[ +-]*(?:actual|Received|Received has value)?:? *['\"]?undefined\b|Error\b.{0,80}\bundefined\b"
    r"|^ *error: .{0,80}\bundefined\b",
    re.MULTILINE,
)
_ASKING_FOR_A_NAME = re.compile(
    r"(?:^>|, in .{1,80}\n|: in .{1,80}\n).{0,80}\b(?:hasattr|getattr)\(.{1,80}?, ['\"](\w+)", re.MULTILINE
)


def find(fix: Fix, output: str) -> str | None:
    """Return a name that the failing run looked for in vain, and that the fix supplies."""
    lines = [line[:_MAX_LINE_CHARACTERS] for line in output.splitlines()]
    additions = _Additions(fix)
    return next(_absent_names(additions, lines), None) or _asserted_name(fix, additions, "\n".join(lines))


class _Additions:
    """What a fix brings, as far as its diff tells."""

    def __init__(self, fix: Fix) -> None:
        old_text = "\n".join(file.old_text for file in fix.files)
        added_text = "\n".join(file.added_text for file in fix.files)
        present_text = "\n".join(file.now.decode(errors="replace") for file in fix.files)
        new_paths = [file.path for file in fix.files if file.old.content is None]

        self.fixed_file_names = {PurePosixPath(file.path).name for file in fix.files}
        self.new_file_names = {PurePosixPath(path).name for path in new_paths}
        self.old_words = _words(old_text)
        self.added_words = _words(added_text) | set(re.findall(r"[\w-]+", " ".join(new_paths)))
        self.has_wildcard = bool(_WILDCARD.search(added_text))
        self.new_definitions = _names_in(_DEFINITION, added_text) - self.old_words
        self.new_exports = _names_in(_EXPORT, present_text) - _names_in(_EXPORT, old_text)


def _absent_names(additions: _Additions, lines: list[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        if _MISSING_FILE.search(line):
            yield from sorted(additions.new_file_names.intersection(re.findall(r"[\w.-]+", line)))
        absence = _ABSENCE.search(line)
        if not absence or not absence.lastindex:
            continue
        name = absence[absence.lastindex]
        if not _ERROR_LINE.match(line):
            # An assertion can quote the error that it caught, or only use the same words.
            if name in additions.new_definitions:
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


def _asserted_name(fix: Fix, additions: _Additions, output: str) -> str | None:
    """Return a new name whose absence raised no error, but failed an assertion."""
    for name in _ASKING_FOR_A_NAME.findall(output):
        if name in additions.new_definitions:
            return str(name)
    if _UNDEFINED_VALUE.search(output):
        for name in sorted(additions.new_exports):
            if fix.tests.texts_with(name):
                return name
    return None


def _names_in(pattern: re.Pattern[str], text: str) -> set[str]:
    """Return the words in the groups of a pattern, wherever it matches."""
    return _words(" ".join(" ".join(groups) for groups in pattern.findall(text)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w$]+", text))
