"""Telling where a script expects a command to fail, so that this is no failure of the script."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from sayso.base.shell.tree import Command, Statement

_TESTS = ("[", "[[", "test", "command", "which", "type", "hash")
_SEARCHES = ("grep", "egrep", "fgrep", "rg", "git grep", "pgrep")
_FOLLOW_FLAGS = ("-f", "-F", "--follow")
_RELAYS = ("tee", "tail", "cat")
_SHELLS = ("sh", "dash", "bash")
# A command with one of these words ends by itself, unless it is told to watch.
_TASK_WORDS = {
    *("test", "check", "lint", "vet", "clippy", "verify"),
    *("pytest", "unittest", "jest", "mocha", "ruff", "mypy", "eslint", "tsc"),
}
_WATCH_FLAG = re.compile(r"-w|--watch.*")
_SCRIPT_FLAG = re.compile(r"-[eluvx]*+c[eluvx]*+")
_LITERAL = re.compile(r"""'[^']++'|"[^"$`\\]++\"""")
_HIDDEN_ERRORS = re.compile(r"[2&]> ?/dev/null|>\s?/dev/null 2>&1")
_GAP = r"(?:[\s;]|#[^\n]*+)*+"  # between two statements
_TESTS_EXIT_CODE = re.compile(_GAP + r"(?:if\s++)?(?:test|\[\[?|case)\s[^\n;]{0,80}\$\?")
_SAVES_EXIT_CODE = re.compile(_GAP + r'(\w++)="?\$\?')


def is_test(command: Command) -> bool:
    """Return whether the command only asks something, and says no by failing."""
    if command.name == "command":
        return command.words[1:2] in (["-v"], ["-V"])
    return command.name in _TESTS


def is_search(command: Command) -> bool:
    """Return whether the command's exit code 1 means that it found nothing."""
    return command.name in _SEARCHES


def is_sieve(search: Command, reader: Command) -> bool:
    """Return whether a search in a pipe may well leave nothing, as in `grep -v vendor | b` and `grep x | wc -l`."""
    return reader.name == "wc" or any(re.fullmatch(r"-[a-zA-Z]{0,4}v[a-zA-Z]{0,4}", word) for word in search.words)


def only_relays(command: Command) -> bool:
    """Return whether the command's exit code says nothing about what it read."""
    return command.name in _RELAYS


def hides_errors(text: str) -> bool:
    return bool(_HIDDEN_ERRORS.search(text))


def runs_script(words: Sequence[str]) -> bool:
    """Return whether the words are `sh -c SCRIPT`, or the like."""
    return len(words) > 2 and PurePath(words[0]).stem in _SHELLS and bool(_SCRIPT_FLAG.fullmatch(words[1]))


def inner_script(command: Command) -> str | None:
    """Return the script of `sh -c` in its quotes, unless the outer shell fills something into it."""
    if runs_script(command.words) and _LITERAL.fullmatch(command.words[2]):
        return command.words[2]
    return None


def is_task(job: Statement) -> bool:
    """Return whether a background job is a test run or a linter, and so no server."""
    return any(_ends_by_itself(command) for pipeline in job.pipelines for command in pipeline.commands)


def _ends_by_itself(command: Command) -> bool:
    if command.name in ("(", "{"):
        return any(is_task(statement) for statement in command.body)
    if any(_WATCH_FLAG.fullmatch(word) for word in command.words):
        return False
    leading_words = takewhile(lambda word: not word.startswith("--"), command.words[:3])
    return any(word.rpartition("/")[2] in _TASK_WORDS for word in leading_words)


def stops_reading_early(command: Command) -> bool:
    return command.name == "head" or is_search(command)


def may_print_for_ever(command: Command) -> bool:
    return command.name in ("while", "until") or any(word in _FOLLOW_FLAGS for word in command.words)


def is_short_if(statement: Statement) -> bool:
    """Return whether `a && b` stands for `if a; then b; fi`, as in `[ -f x ] && . x` and `grep x y && exit 1`."""
    if set(statement.operators) != {"&&"}:
        return False
    ending = _ending(statement.last_command)
    if ending.name in ("break", "continue") or (ending.name != "false" and fails(ending)):
        return True
    # In `test -f a && test -f b`, each is a demand.
    if is_test(statement.last_command) or is_search(statement.last_command):
        return False
    return all(is_test(pipeline.commands[-1]) for pipeline in statement.pipelines[:-1])


def is_handled(statement: Statement, index: int) -> bool:
    """Return whether the script goes on after a failure of this pipeline. `|| exit 1` does not."""
    for operator, pipeline in zip(statement.operators[index:], statement.pipelines[index + 1 :], strict=True):
        if operator == "||":
            return not fails(pipeline.commands[-1])
    return False


def saves_an_answer(statement: Statement) -> bool:
    """Return whether the statement is `a=$(grep ...)` or `a=$(command -v ...)`, where nothing is an answer too."""
    command = statement.last_command
    if statement.operators or len(statement.pipelines[0].commands) > 1 or command.words or not command.substitutions:
        return False
    inner = command.substitutions[-1].statements
    return bool(inner) and (is_search(inner[-1].last_command) or _is_lookup(inner[-1].last_command))


def is_examined(script: str, statement: Statement) -> bool:
    """Return whether the script goes on to decide by the statement's `$?`. To print it is no decision."""
    if _TESTS_EXIT_CODE.match(script, statement.end):
        return True
    saved = _SAVES_EXIT_CODE.match(script, statement.end)
    if not saved:
        return False
    decision = re.compile(
        rf"(?:^|[;&|(]|\bif)\s{{0,80}}(?:exit|return|test|\[\[?|case)\s[^\n;]{{0,80}}\b{saved[1]}\b", re.M
    )
    return bool(decision.search(script, saved.end()))


def fails(command: Command) -> bool:
    """Return whether the command is there to fail, as `exit 1` and `{ echo why; false; }` are."""
    ending = _ending(command)
    if ending.name in ("exit", "return"):
        return ending.words[1:] not in ([], ["0"])
    return ending.name == "false"


def _ending(command: Command) -> Command:
    if command.name in ("{", "(") and command.body:
        return _ending(command.body[-1].last_command)
    return command


def _is_lookup(command: Command) -> bool:
    return is_test(command) and command.name in ("command", "which", "type")
