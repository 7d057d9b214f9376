"""Rewrite a script for `sh -e`, so that it also fails wherever that would overlook a failure.

`pipefail` would not do: dash lacks it, it fails `yes | head`, and it lets `! git log | grep -q secret` pass.

A pipeline is either a demand, which must succeed, or a question, by whose answer the script decides something.
A note is the number of the file that takes an exit code which the shell would drop.
"""

import re
import shlex
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from sayso.base.shell import intent
from sayso.base.shell.edits import Edits
from sayso.base.shell.parser import Parser
from sayso.base.shell.tree import Command, Pipeline, Statement, Substitution

_LONE_VARIABLE = re.compile(r'"?\$\{?([A-Za-z_]\w*+)\}?"?')
_LATE_NOTE = 1  # no command takes it up, so it fails the script at its end without changing its course


class Rewritten(NamedTuple):
    """A script that calls Sayso's shell functions."""

    script: str
    is_empty: bool
    is_stricter: bool  # whether it can fail where the original passes
    has_jobs: bool


def rewrite(script: str, rewrite_inner: Callable[[str], str]) -> Rewritten:
    """Return the script with every overlooked failure made to count. Raise `UnknownSyntax` if it cannot be read.

    `rewrite_inner` is given the script of each `sh -c` in it.
    """
    return _Rewriter(script, rewrite_inner).rewrite()


class _Rewriter:
    """Walks a script from the outside in. `set -e` is off before `&&` and `||`, and there a `keeper` note stands in."""

    def __init__(self, script: str, rewrite_inner: Callable[[str], str]) -> None:
        self._script = script
        self._rewrite_inner = rewrite_inner
        self._edits = Edits(script)
        self._note_numbers = count(_LATE_NOTE + 1)
        self._subshell_starts: list[int] = []
        self._has_sequence = False
        self._has_jobs = False

    def rewrite(self) -> Rewritten:
        parser = Parser(self._script)
        statements = parser.read()
        self._has_sequence = len(statements) > 1
        for statement in statements:
            self._statement(statement, is_last=statement is statements[-1], is_outermost=True)
        for start, end in parser.scanner.joint_redirections:  # dash reads `a &>log` as `a & >log`
            self._edits.replace(start, start + 1, " ")
            self._edits.close(end, " 2>&1")
        if self._has_jobs:
            for start in self._subshell_starts:
                self._edits.open_first(start, "_sayso_subshell && :; ")
        script = self._edits.text()
        return Rewritten(
            script=script,
            is_empty=not statements,
            is_stricter=self._has_sequence or script != self._script,
            has_jobs=self._has_jobs,
        )

    def _statement(
        self,
        statement: Statement,
        *,
        is_last: bool,
        is_outermost: bool = False,
        is_result: bool = False,
        outer_note: int | None = None,
        keeper: int | None = None,
    ) -> None:
        """Rewrite a statement. `outer_note` is that of its substitution. `is_result` says that it ends a function."""
        ends_script = is_last and is_outermost
        is_short_if = intent.is_short_if(statement)
        is_examined = intent.is_examined(self._script, statement)
        if statement.ampersand_end:
            self._has_jobs = True
            ending = "_sayso_task;" if ends_script or intent.is_task(statement) else "_sayso_job;"
            self._edits.close(statement.ampersand_end, f" {ending}")
            if "kill" in self._script:
                return  # `$!` must stay the process that is to be killed
        elif is_examined:
            self._edits.close(statement.end, " && :")
        elif intent.saves_an_answer(statement) and not is_last:
            self._edits.close(statement.end, " || _sayso_forgive")
            self._command(statement.last_command, _LATE_NOTE, keeper=None)
            return
        elif keeper and not is_short_if:
            self._edits.close(statement.end, f"; _sayso_keep {keeper}")
        elif _escapes_errexit(statement) and not is_short_if and not ends_script:
            self._edits.close(statement.end, "; _sayso_status")

        for index, pipeline in enumerate(statement.pipelines):
            is_followed = index < len(statement.operators)
            is_handled = intent.is_handled(statement, index)
            decides_branch = is_examined or is_result or is_handled
            if is_followed and is_short_if:
                self._question(pipeline, is_guard=intent.fails(statement.last_command))
            elif pipeline.is_negated:
                self._question(pipeline, is_guard=not is_handled)
            elif decides_branch and intent.is_search(pipeline.commands[-1]):
                self._question(pipeline, is_guard=False)
            else:
                is_unguarded = (is_followed or bool(keeper)) and not is_handled and not is_examined
                self._demand(pipeline, None if statement.operators else outer_note, is_unguarded=is_unguarded)

    def _question(self, pipeline: Pipeline, *, is_guard: bool) -> None:
        """Leave the answer as it is: `lint | grep -q error` means grep's. A guard must be able to give one, though."""
        if len(pipeline.commands) > 1 and intent.only_relays(pipeline.commands[-1]):
            self._demand(pipeline, outer_note=None, is_unguarded=False)
            return
        for command in pipeline.commands:
            if not is_guard or intent.hides_errors(self._script[command.start : command.end]):
                continue
            if intent.is_test(command):
                self._command(command, _LATE_NOTE, keeper=None)
            elif command.words:
                highest_answer = 1 if intent.is_search(command) else 125
                closing = f"; _sayso_asked {_LATE_NOTE} {highest_answer}; }}"
                self._edits.surround(command.start, command.end, "{ ", closing)

    def _demand(self, pipeline: Pipeline, outer_note: int | None, *, is_unguarded: bool) -> None:
        commands = pipeline.commands
        last = commands[-1]
        note = outer_note or next(self._note_numbers)
        keeper = note if is_unguarded else None
        if not outer_note and (len(commands) > 1 or last.substitutions or (keeper and last.body)):
            self._edits.surround(commands[0].start, last.end, "{ ", f"; _sayso_settle {note}; }}")

        may_drain = not any(intent.may_print_for_ever(command) for command in commands)
        for command, reader in zip(commands, [*commands[1:], None], strict=True):
            if reader:
                may_find_nothing = intent.is_search(command) and bool(outer_note or intent.is_sieve(command, reader))
                self._edits.surround(command.start, command.end, f"( {_watch(note, may_find_nothing)}( ", " ) )")
            if command is not commands[0] and may_drain and intent.stops_reading_early(command):
                self._edits.surround(command.start, command.end, "{ ", "; _sayso_drain; }")
            self._command(command, note, keeper)

    def _command(self, command: Command, note: int, keeper: int | None) -> None:
        variable = _LONE_VARIABLE.fullmatch(" ".join(command.words))
        if variable:
            self._edits.surround(command.start, command.end, f'{{ : "${{{variable[1]}:?}}"; ', "; }")
        self._inner_script(command)
        for substitution in command.substitutions:
            self._substitution(substitution, note, keeper)
        is_guard = command.name == "if" and any(intent.fails(statement.last_command) for statement in command.body)
        for condition in command.conditions:
            for pipeline in condition.pipelines:
                self._question(pipeline, is_guard=is_guard)
        if command.name == "(":
            self._subshell_starts.append(command.start + 1)
        if len(command.body) > 1 or command.name in ("for", "while", "until"):
            self._has_sequence = True
        is_function = command.name == "function"
        for statement in command.body:
            is_last = statement is command.body[-1]
            self._statement(
                statement, is_last=is_last, is_result=is_function and is_last, keeper=None if is_function else keeper
            )

    def _inner_script(self, command: Command) -> None:
        """Rewrite the script of `sh -c`, if it is written out."""
        word = intent.inner_script(command)
        if not word:
            return
        inner = self._rewrite_inner(word[1:-1])
        if inner != word[1:-1]:
            start = self._script.rindex(word, command.start, command.end)
            self._edits.replace(start, start + len(word), shlex.quote(inner))

    def _substitution(self, substitution: Substitution, note: int, keeper: int | None) -> None:
        statements = substitution.statements
        if statements and (intent.is_test(statements[-1].last_command) or intent.is_short_if(statements[-1])):
            return
        may_find_nothing = bool(statements) and intent.is_search(statements[-1].last_command)
        self._edits.open(substitution.start, _watch(note, may_find_nothing))
        self._subshell_starts.append(substitution.start)
        for statement in statements[:-1]:
            self._statement(statement, is_last=False, outer_note=note, keeper=keeper)
        if statements:
            self._statement(statements[-1], is_last=True, outer_note=note)


def _escapes_errexit(statement: Statement) -> bool:
    return "&&" in statement.operators or statement.pipelines[-1].is_negated


def _watch(note: int, may_find_nothing: bool) -> str:
    """Return the start of a subshell whose failure is noted. `&& :` hands `$?` on without tripping `set -e`."""
    expected_code = 1 if may_find_nothing else 0
    return f"_sayso_watch {note} {expected_code} && :; "
