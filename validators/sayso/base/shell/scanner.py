"""Moving through a shell script's words, quotes, comments and here-documents."""

import re
from collections.abc import Callable

from sayso.base.shell.tree import Statement, Substitution, UnknownSyntax

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*+)?")
_TOKEN = re.compile(r"&&|\|\||;;|\d*+(?:<<[<-]?|[<>]&|>>|>\||<>|[<>])|&>>?|[;&|()\n]|[^ \t\n;&|()<>]*+")
_REDIRECTION = re.compile(r"[\d&]*+[<>].*")
_SINGLE_QUOTED = re.compile(r"'[^']*+'")
_BACKTICKS = re.compile(r"`(?:[^`\\]|\\.)*+`", re.DOTALL)
_BACKTICK_ESCAPE = re.compile(r'\\[\\`$"]')  # the shell takes these off before it reads the inside
_QUOTING = re.compile(r"""['"\\]""")
_WORD_ENDS = " \t\n;&|()<>"


class Scanner:
    """A position in a script. `read_statements` is called for the inside of each `$(...)`."""

    def __init__(self, script: str, read_statements: Callable[[], list[Statement]]) -> None:
        self._script = script
        self._read_statements = read_statements
        self._open_documents: list[re.Pattern[str]] = []  # the closing line of each here-document
        self.position = 0
        self.token_end = 0  # of the last token that was taken
        self.joint_redirections: list[tuple[int, int]] = []  # the start and end of each `&> FILE`

    def peek(self) -> str:
        """Return the next operator or the start of the next word, which is "" at the end."""
        self.position += len(self._match(_BLANKS))
        return self._match(_TOKEN)

    def take(self, *tokens: str) -> str:
        """Pass and return the next token if it is one of these. Otherwise return ""."""
        token = self.peek()
        if token not in tokens:
            return ""
        self.position += len(token)
        self.token_end = self.position
        if token == "\n":
            self._pass_here_documents()
        return token

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise UnknownSyntax

    def pass_line_ends(self) -> None:
        while self.take("\n"):
            pass

    def follows_at_once(self, text: str) -> bool:
        return self._script.startswith(text, self.position)

    def is_at_word(self) -> bool:
        token = self.peek()
        return bool(token) and token[0] not in _WORD_ENDS and not _REDIRECTION.fullmatch(token)

    def take_word(self, substitutions: list[Substitution]) -> str:
        """Pass and return a word, and add its substitutions to the list."""
        if not self.is_at_word():
            raise UnknownSyntax
        start = self.position
        while self.position < len(self._script) and self._script[self.position] not in _WORD_ENDS:
            self._pass_piece(substitutions, in_quotes=False)
        if self._script.startswith("=(", self.position - 1):  # bash's array
            self._pass_enclosed("(", ")", substitutions, in_quotes=False)
        self.token_end = min(self.position, len(self._script))
        return self._script[start : self.position]

    def take_redirection(self, substitutions: list[Substitution]) -> bool:
        """Pass a redirection, and return whether there was one."""
        operator = self.peek()
        if not _REDIRECTION.fullmatch(operator):
            return False
        start = self.position
        self.expect(operator)
        target = self.take_word(substitutions)
        if operator.lstrip("0123456789") in ("<<", "<<-"):
            indent = r"\t*+" if operator.endswith("-") else ""
            delimiter = re.escape(_QUOTING.sub("", target))
            self._open_documents.append(re.compile(rf"^{indent}{delimiter}(?:\n|\Z)", re.MULTILINE))
        if operator.startswith("&"):
            self.joint_redirections.append((start, self.token_end))
        return True

    def _pass_piece(self, substitutions: list[Substitution], *, in_quotes: bool) -> None:
        """Pass one character, or all of the quotation or expansion that it opens."""
        ahead = self._script[self.position : self.position + 3]
        if ahead.startswith("\\"):
            self.position += 2
        elif ahead.startswith("'") and not in_quotes:
            self.position += len(self._match(_SINGLE_QUOTED))
        elif ahead.startswith('"'):
            self._pass_enclosed('"', '"', substitutions, in_quotes=True)
        elif ahead.startswith("`"):
            self._pass_backticks(substitutions)
        elif ahead.startswith("${"):
            self._pass_enclosed("${", "}", substitutions, in_quotes=in_quotes)
        elif ahead == "$((":
            self._pass_enclosed("$(", ")", substitutions, in_quotes=True)
        elif ahead.startswith("$("):
            self._pass_substitution(substitutions)
        else:
            self.position += 1

    def _pass_enclosed(self, opening: str, closing: str, substitutions: list[Substitution], *, in_quotes: bool) -> None:
        self.position += len(opening)
        while not self._script.startswith(closing, self.position):
            if self.position >= len(self._script):
                raise UnknownSyntax
            if closing == ")" and self._script[self.position] == "(":
                self._pass_enclosed("(", ")", substitutions, in_quotes=True)
            else:
                self._pass_piece(substitutions, in_quotes=in_quotes)
        self.position += len(closing)

    def _pass_substitution(self, substitutions: list[Substitution]) -> None:
        self.position += len("$(")
        start = self.position
        only_reads_a_file = self.peek() == "<"  # bash's `$(<file)` works only with nothing else in it
        statements = self._read_statements()
        self.expect(")")
        if not only_reads_a_file:
            substitutions.append(Substitution(start=start, statements=statements))

    def _pass_backticks(self, substitutions: list[Substitution]) -> None:
        whole_script = self._script
        start = self.position + 1
        end = self.position + len(self._match(_BACKTICKS))
        statements = []
        if not _BACKTICK_ESCAPE.search(whole_script, start, end):
            self._script = whole_script[: end - 1]
            self.position = start
            statements = self._read_statements()
            self._script = whole_script
        substitutions.append(Substitution(start=start, statements=statements))
        self.position = end

    def _pass_here_documents(self) -> None:
        while self._open_documents:
            closing_line = self._open_documents.pop(0).search(self._script, self.position)
            self.position = closing_line.end() if closing_line else len(self._script)

    def _match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._script, self.position)
        if not match:
            raise UnknownSyntax
        return match[0]
