"""Telling where a script expects a command to fail, so that this is no failure of the script."""

import re

from sayso.base.shell.tree import Command, Statement

_TESTS = ("[", "[[", "test", "command", "which", "type", "hash")
_SEARCHES = ("grep", "egrep", "fgrep", "rg", "git grep", "pgrep")
_FOLLOW_FLAGS = ("-f", "-F", "--follow")
_TESTS_EXIT_CODE = re.compile(r"[\s;]*+(?:if\s++)?(?:test|\[\[?|case)\s[^\n;]{0,80}\$\?")
_SAVES_EXIT_CODE = re.compile(r'[\s;]*+(\w++)="?\$\?')


def is_test(command: Command) -> bool:
    """Return whether the command only asks something, and says no by failing."""
    if command.name == "command":
        return command.words[1:2] in (["-v"], ["-V"])
    return command.name in _TESTS


def is_search(command: Command) -> bool:
    """Return whether the command's exit code 1 means that it found nothing."""
    return command.name in _SEARCHES


def stops_reading_early(command: Command) -> bool:
    return command.name == "head" or is_search(command)


def may_print_for_ever(command: Command) -> bool:
    return command.name in ("while", "until") or any(word in _FOLLOW_FLAGS for word in command.words)


def is_short_if(statement: Statement) -> bool:
    """Return whether `a && b` stands for `if a; then b; fi`, as in `[ -f x ] && . x` and `grep x y && exit 1`."""
    if set(statement.operators) != {"&&"}:
        return False
    if _gives_up(statement.last_command):
        return True
    # In `test -f a && test -f b`, each is a demand.
    if is_test(statement.last_command) or is_search(statement.last_command):
        return False
    return all(is_test(pipeline.commands[-1]) for pipeline in statement.pipelines[:-1])


def is_examined(script: str, statement: Statement) -> bool:
    """Return whether the script goes on to decide by the statement's `$?`. To print it is no decision."""
    if _TESTS_EXIT_CODE.match(script, statement.end):
        return True
    saved = _SAVES_EXIT_CODE.match(script, statement.end)
    if not saved:
        return False
    decision = re.compile(
        rf"(?:^|[;&|(]|\bif)\s{{0,80}}(?:exit|return|test|\[\[?|case)\s[^\n;]{{0,80}}\$\{{?{saved[1]}\b", re.M
    )
    return bool(decision.search(script, saved.end()))


def _gives_up(command: Command) -> bool:
    if command.name == "{" and command.body:
        return _gives_up(command.body[-1].last_command)
    if command.name in ("exit", "return"):
        return command.words[1:] not in ([], ["0"])
    return command.name in ("break", "continue")
