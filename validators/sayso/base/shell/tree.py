"""The parts of a shell script. Each knows where it stands in the script's text."""

from typing import NamedTuple


class UnknownSyntax(Exception):
    """The script is malformed, or uses more than POSIX's shell offers."""


class Substitution(NamedTuple):
    """A `$(...)`, or its older form in backticks."""

    start: int  # just inside it
    statements: list["Statement"]


class Command(NamedTuple):
    """A simple command, or a compound one such as a loop."""

    start: int
    end: int
    words: list[str]  # as written, without assignments and redirections. A compound command has only its keyword.
    substitutions: list[Substitution]
    conditions: list["Statement"]  # those after `if`, `elif`, `while` and `until`
    body: list["Statement"]

    @property
    def name(self) -> str:
        """The program, with the subcommand if it is git."""
        if not self.words:
            return ""
        program = self.words[0].rpartition("/")[2]
        if program == "git":
            return " ".join([program, *self.words[1:2]])
        return program


class Pipeline(NamedTuple):
    """One command, or several that are joined by `|`."""

    commands: list[Command]
    is_negated: bool


class Statement(NamedTuple):
    """One pipeline, or several that are joined by `&&` and `||`."""

    pipelines: list[Pipeline]
    operators: list[str]
    ampersand_end: int | None  # set if it runs in the background

    @property
    def end(self) -> int:
        return self.pipelines[-1].commands[-1].end

    @property
    def last_command(self) -> Command:
        return self.pipelines[-1].commands[-1]
