"""The grammar of POSIX's shell, as far as it decides whose exit code counts."""

import re

from sayso.base.shell.scanner import Scanner
from sayso.base.shell.tree import Command, Pipeline, Statement, UnknownSyntax

_BLOCK_ENDS = ("", ")", "}", ";;", "then", "elif", "else", "fi", "do", "done", "esac")
_ASSIGNMENT = re.compile(r"\w+=")


class Parser:
    """Reads one script."""

    def __init__(self, script: str) -> None:
        if "PIPESTATUS" in script:  # bash's array would tell of the rewritten pipe
            raise UnknownSyntax
        self.scanner = Scanner(script, self._block)

    def read(self) -> list[Statement]:
        """Return the script's statements. Raise `UnknownSyntax` if they cannot be told."""
        try:
            statements = self._block()
        except RecursionError as error:
            raise UnknownSyntax from error
        if self.scanner.peek():
            raise UnknownSyntax
        return statements

    def _block(self) -> list[Statement]:
        statements = []
        self.scanner.pass_line_ends()
        while self.scanner.peek() not in _BLOCK_ENDS:
            statements.append(self._statement())
            self.scanner.pass_line_ends()
        return statements

    def _block_until(self, closing: str) -> list[Statement]:
        statements = self._block()
        self.scanner.expect(closing)
        return statements

    def _statement(self) -> Statement:
        pipelines = [self._pipeline()]
        operators = []
        while self.scanner.peek() in ("&&", "||"):
            operators.append(self.scanner.take("&&", "||"))
            self.scanner.pass_line_ends()
            pipelines.append(self._pipeline())
        ampersand_end = None
        if self.scanner.take("&"):
            ampersand_end = self.scanner.token_end
        elif not self.scanner.take(";", "\n") and self.scanner.peek() not in _BLOCK_ENDS:
            raise UnknownSyntax
        return Statement(pipelines=pipelines, operators=operators, ampersand_end=ampersand_end)

    def _pipeline(self) -> Pipeline:
        is_negated = bool(self.scanner.take("!"))
        commands = [self._command()]
        while self.scanner.take("|"):
            self.scanner.pass_line_ends()
            commands.append(self._command())
        return Pipeline(commands=commands, is_negated=is_negated)

    def _command(self) -> Command:
        readers = {
            "(": self._read_group,
            "{": self._read_group,
            "if": self._read_if,
            "while": self._read_while,
            "until": self._read_while,
            "for": self._read_for,
            "case": self._read_case,
            "[[": self._read_test,
        }
        keyword = self.scanner.peek()
        start = self.scanner.position
        command = Command(start=start, end=start, words=[], substitutions=[], conditions=[], body=[])
        if keyword in readers:
            command.words.append(self.scanner.take(keyword))
            readers[keyword](command)
            while self.scanner.take_redirection(command.substitutions):
                pass
        else:
            self._read_simple(command)
        if self.scanner.token_end <= start:
            raise UnknownSyntax
        return command._replace(end=self.scanner.token_end)

    def _read_simple(self, command: Command) -> None:
        while True:
            if self.scanner.is_at_word():
                word = self.scanner.take_word(command.substitutions)
                if command.words or not _ASSIGNMENT.match(word):
                    command.words.append(word)
            elif not self.scanner.take_redirection(command.substitutions):
                break
        defines_function = command.words and self.scanner.take("(")
        if defines_function:
            self.scanner.expect(")")
            self.scanner.pass_line_ends()
            definition = self._command()
            command.words[:] = ["function"]
            command.conditions.extend(definition.conditions)
            command.body.extend(definition.body)

    def _read_group(self, command: Command) -> None:
        is_arithmetic = command.name == "(" and self.scanner.follows_at_once("(")
        if is_arithmetic:
            raise UnknownSyntax
        closing = ")" if command.name == "(" else "}"
        command.body.extend(self._block_until(closing))

    def _read_if(self, command: Command) -> None:
        command.conditions.extend(self._block_until("then"))
        command.body.extend(self._block())
        if self.scanner.take("elif"):
            self._read_if(command)
        elif self.scanner.take("else"):
            command.body.extend(self._block_until("fi"))
        else:
            self.scanner.expect("fi")

    def _read_while(self, command: Command) -> None:
        command.conditions.extend(self._block_until("do"))
        command.body.extend(self._block_until("done"))

    def _read_for(self, command: Command) -> None:
        self.scanner.take_word(command.substitutions)
        self.scanner.pass_line_ends()
        if self.scanner.take("in"):
            while self.scanner.is_at_word():
                self.scanner.take_word(command.substitutions)
        self.scanner.take(";")
        self.scanner.pass_line_ends()
        self.scanner.expect("do")
        command.body.extend(self._block_until("done"))

    def _read_case(self, command: Command) -> None:
        self.scanner.take_word(command.substitutions)
        self.scanner.pass_line_ends()
        self.scanner.expect("in")
        self.scanner.pass_line_ends()
        while not self.scanner.take("esac"):
            self.scanner.take("(")
            self.scanner.take_word(command.substitutions)
            while self.scanner.take("|"):
                self.scanner.take_word(command.substitutions)
            self.scanner.expect(")")
            command.body.extend(self._block())
            self.scanner.take(";;")
            self.scanner.pass_line_ends()

    def _read_test(self, command: Command) -> None:
        """Read bash's `[[ ... ]]`, in which the operators are no shell operators."""
        while not self.scanner.take("]]"):
            if not self.scanner.take("&&", "||", "|", "(", ")", "<", ">", "\n"):
                self.scanner.take_word(command.substitutions)
