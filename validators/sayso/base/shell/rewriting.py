"""Rewrite a script for `sh -e`, so that it also fails wherever that would overlook a failure.

`pipefail` would not do: dash lacks it, it fails `yes | head`, and it lets `! git log | grep -q secret` pass.
"""

import re
from itertools import count
from typing import NamedTuple

from sayso.base.shell import intent
from sayso.base.shell.parser import Parser
from sayso.base.shell.tree import Command, Pipeline, Statement, Substitution

_LONE_VARIABLE = re.compile(r'"?\$\{?([A-Za-z_]\w*+)\}?"?')
_FOUND_NOTHING = 1  # the exit code of a search


class Rewritten(NamedTuple):
    """A script that calls Sayso's shell functions."""

    script: str
    is_empty: bool
    is_stricter: bool  # whether it can fail where the original passes
    has_jobs: bool


def rewrite(script: str) -> Rewritten:
    """Return the script with every overlooked failure made to count. Raise `UnknownSyntax` if it cannot be read."""
    return _Rewriter(script).rewrite()


class _Rewriter:
    """Walks a script from the outside in, and gathers the text to put around its parts."""

    def __init__(self, script: str) -> None:
        self._script = script
        self._openings: dict[int, str] = {}
        self._closings: dict[int, str] = {}
        self._note_numbers = count()
        self._subshell_starts: list[int] = []
        self._has_sequence = False
        self._has_jobs = False

    def rewrite(self) -> Rewritten:
        parser = Parser(self._script)
        statements = parser.read()
        self._has_sequence = len(statements) > 1
        for statement in statements:
            self._statement(statement, ends_script=statement is statements[-1])
        characters = [*self._script, ""]
        for start, end in parser.scanner.joint_redirections:  # dash reads `a &>log` as `a & >log`
            characters[start] = " "
            self._close(end, " 2>&1")
        if self._has_jobs:
            for start in self._subshell_starts:
                self._openings[start] = "_sayso_subshell; " + self._openings.get(start, "")
        pieces = [
            self._closings.get(position, "") + self._openings.get(position, "") + character
            for position, character in enumerate(characters)
        ]
        return Rewritten(
            script="".join(pieces),
            is_empty=not statements,
            is_stricter=self._has_sequence or bool(self._openings or self._closings),
            has_jobs=self._has_jobs,
        )

    def _statement(self, statement: Statement, *, ends_script: bool = False, outer_note: int | None = None) -> None:
        """Rewrite a statement. `outer_note` is that of the substitution in which it stands, if any."""
        is_short_if = intent.is_short_if(statement)
        if statement.ampersand_end:
            self._has_jobs = True
            self._close(statement.ampersand_end, " _sayso_job; wait;" if ends_script else " _sayso_job;")
            if "kill" in self._script:
                return  # `$!` must stay the process that is to be killed
        elif intent.is_examined(self._script, statement):
            self._close(statement.end, " && :")
        elif _escapes_errexit(statement) and not is_short_if and not ends_script:
            self._close(statement.end, "; _sayso_status")

        for pipeline in statement.pipelines:
            is_condition = is_short_if and pipeline is not statement.pipelines[-1]
            if pipeline.is_negated:
                continue
            if is_condition:
                self._condition(pipeline)
            else:
                self._pipeline(pipeline, outer_note, is_alone=not statement.operators)

    def _condition(self, pipeline: Pipeline) -> None:
        """Leave a condition as it is, unless `tee` would answer for it. `lint | grep -q error` means grep's answer."""
        if pipeline.commands[-1].name == "tee" and not pipeline.is_negated:
            self._pipeline(pipeline, outer_note=None, is_alone=False)

    def _pipeline(self, pipeline: Pipeline, outer_note: int | None, *, is_alone: bool) -> None:
        commands = pipeline.commands
        last = commands[-1]
        note = next(self._note_numbers)
        if outer_note is not None and is_alone:
            note = outer_note
        elif len(commands) > 1 or last.substitutions:
            self._surround(commands[0].start, last.end, "{ ", f"; _sayso_settle {note}; }}")

        may_drain = not any(intent.may_print_for_ever(command) for command in commands)
        for command in commands:
            if command is not last:
                may_find_nothing = outer_note is not None and intent.is_search(command)
                self._surround(command.start, command.end, f"( {_watch(note, may_find_nothing)}( ", " ) )")
            if command is not commands[0] and may_drain and intent.stops_reading_early(command):
                self._surround(command.start, command.end, "{ ", "; _sayso_drain; }")
            self._command(command, note)

    def _command(self, command: Command, note: int) -> None:
        variable = _LONE_VARIABLE.fullmatch(" ".join(command.words))
        if variable:
            self._surround(command.start, command.end, f'{{ : "${{{variable[1]}:?}}"; ', "; }")
        for substitution in command.substitutions:
            self._substitution(substitution, note)
        for condition in command.conditions:
            for pipeline in condition.pipelines:
                self._condition(pipeline)
        if command.name == "(":
            self._subshell_starts.append(command.start + 1)
        if len(command.body) > 1 or command.name in ("for", "while", "until"):
            self._has_sequence = True
        for statement in command.body:
            self._statement(statement)

    def _substitution(self, substitution: Substitution, note: int) -> None:
        statements = substitution.statements
        if statements and (intent.is_test(statements[-1].last_command) or intent.is_short_if(statements[-1])):
            return
        may_find_nothing = bool(statements) and intent.is_search(statements[-1].last_command)
        self._open(substitution.start, _watch(note, may_find_nothing))
        self._subshell_starts.append(substitution.start)
        for statement in statements:
            self._statement(statement, outer_note=note)

    def _surround(self, start: int, end: int, opening: str, closing: str) -> None:
        self._open(start, opening)
        self._close(end, closing)

    def _open(self, position: int, text: str) -> None:
        self._openings[position] = self._openings.get(position, "") + text

    def _close(self, position: int, text: str) -> None:
        self._closings[position] = text + self._closings.get(position, "")


def _escapes_errexit(statement: Statement) -> bool:
    return "&&" in statement.operators or statement.pipelines[-1].is_negated


def _watch(note: int, may_find_nothing: bool) -> str:
    if may_find_nothing:
        return f"_sayso_watch {note} {_FOUND_NOTHING}; "
    return f"_sayso_watch {note}; "
