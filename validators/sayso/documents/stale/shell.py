"""The paths, targets and scripts that the command lines in a document name."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.documents.stale.records import Citation, NameKind
from sayso.documents.stale.spelling import module_citations, path_citations

ANY_WORKSPACE = "*"

_TOKEN = re.compile(r"""(?<!\S)\#.*|&&|\|\|?|[;()]|\d?>>?|(?:"[^"]*"|'[^']*'|<[\w -]+>|[^\s;&|>()])+""")
_SEPARATORS = ("&&", "||", "|", ";", "(", ")")
_PREFIX = re.compile(r"\w+=.*|sudo|time|env|cross-env|corepack|exec|if|then|do|PS|[$%>❯]")
# These run the command that follows them, in the same folder.
_WRAPPER = re.compile(r"(?:uv|poetry|pipenv|pdm|pixi) run|(?:bundle|mise) exec(?: --)?|timeout \d+\w?|-E|npx")
_STARTS_OUTPUT = re.compile(r"[A-Z][a-z]+:?|[│├└].*")  # a sentence, or a drawing of folders
_TARGET = re.compile(r"[A-Za-z_][\w:./-]*")
_MAKE_THEIR_ARGUMENTS = ("mkdir", "touch", "tee", "rm", "rmdir", "curl", "wget", "echo")
_MAKE_THEIR_LAST_ARGUMENT = ("cp", "mv", "ln")
_READ_HISTORY = ("log", "show", "restore", "filter-repo")
_OUTPUT_OPTION = re.compile(r"\d?>>?|-o|-O|--out(?:put|file|dir|-\w+|put-\w+)?|--dest\w*")
_STARTS_A_PROJECT = re.compile(r"(?:npm|pnpm|yarn|bun) (?:create|init)|npx create-|(?:cargo|uv|git) (?:new|init)")

_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd", "--working-directory")
_FILE_OPTIONS = ("-f", "--file", "--makefile", "--justfile")
_WORKSPACE_OPTIONS = ("--filter", "-F", "--workspace", "workspace")
_ALL_WORKSPACES_OPTIONS = ("-r", "--recursive", "--workspaces", "-ws", "workspaces")
_OTHER_OPTIONS_WITH_VALUE = ("-I", "-o", "-W", "--loglevel", "--reporter", "--shell", "--dotenv-path", "--set")
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
_NPM_SHORTHANDS = ("test", "start", "stop", "restart")
_BUILT_IN_COMMANDS = re.compile(
    r"add|audit|bin|cache|ci|config|create|dedupe|deploy|dlx|env|exec|fetch|global|help|i|import|info|init|install|link"
    r"|list|login|ls|node|outdated|pack|patch|plugin|prune|publish|rebuild|remove|rm|set|setup|store|uninstall|unlink"
    r"|up|update|upgrade|version|why|x"
)


class _Word(NamedTuple):
    text: str
    line: int
    column: int


class Shell:
    """Reads the command lines of one block in order, and so knows in which folder each runs."""

    def __init__(self) -> None:
        self.made: set[str] = set()  # the paths that the commands make or remove
        self._folder = ""
        self._earlier_folder = ""
        self._continued: list[_Word] = []  # the words before a backslash that ends a line
        self._is_elsewhere = False
        self._clones: set[str] = set()

    def read(self, text: str, line: int, column: int) -> Iterator[Citation]:
        """Yield the names in a command line that starts at this column."""
        if _STARTS_A_PROJECT.search(text):
            self._is_elsewhere = True
        words, self._continued = self._continued, []
        folder_before_subshell = self._folder
        for token in _TOKEN.finditer(f"{text} ;"):
            if token[0] == "\\" and token.end() == len(text.rstrip()):
                self._continued = words
                return
            if token[0] in _SEPARATORS or token[0].startswith("#"):
                yield from self._command(words)
                words = []
                if token[0] == ")":
                    self._folder = folder_before_subshell
            elif words or not _PREFIX.fullmatch(token[0]):
                words.append(_unquoted(_Word(token[0], line, column + token.start())))
                if len(words) <= 3 and _WRAPPER.fullmatch(" ".join(word.text for word in words)):
                    words = []

    def _command(self, words: list[_Word]) -> Iterator[Citation]:
        if not words or self._is_elsewhere:
            return
        program = words[0].text
        if _STARTS_OUTPUT.fullmatch(program):
            return
        if program == "git" and any(word.text == "clone" for word in words):
            self._clones.update(posixpath.basename(word.text).removesuffix(".git") for word in words[2:])
            return
        if program == "git" and any(word.text in _READ_HISTORY for word in words):
            return
        if program == "popd" or [word.text for word in words] == ["cd", "-"]:
            self._folder = self._earlier_folder
            return
        if program in ("cd", "pushd") and len(words) > 1:
            yield from self._change_folder(words[1])
            return
        targets = []
        if program in ("make", "gmake", "just", *_SCRIPT_RUNNERS):
            targets = list(_targets(words, self._folder))
        yield from targets
        places = {(target.line, target.column) for target in targets}
        yield from self._paths([word for word in words if (word.line, word.column) not in places])

    def _change_folder(self, word: _Word) -> Iterator[Citation]:
        self._earlier_folder = self._folder
        first, _, rest = word.text.partition("/")
        if first in self._clones:
            # Whose clone it is shows when the folder is looked for.
            self._folder = f"<{first}>/{rest}"
        elif word.text in self.made or not re.fullmatch(r"[\w.][\w./@-]*", word.text):
            self._is_elsewhere = True
        else:
            yield Citation(kind=NameKind.PATH, name=word.text, line=word.line, column=word.column, folder=self._folder)
            self._folder = posixpath.normpath(posixpath.join(self._folder, word.text))

    def _paths(self, words: list[_Word]) -> Iterator[Citation]:
        program = words[0].text
        previous = ""
        for word in words:
            option, equals, value = word.text.partition("=")
            if equals:
                previous = option
                word = _unquoted(_Word(value, word.line, word.column + len(option) + 1))
            is_copy = program in _MAKE_THEIR_LAST_ARGUMENT and word == words[-1]
            if is_copy or program in _MAKE_THEIR_ARGUMENTS or _OUTPUT_OPTION.fullmatch(previous):
                self.made.add(word.text.removeprefix("./").rstrip("/"))
            elif previous == "-m" and program.startswith("python"):
                yield from module_citations(word.text, word.line, word.column)
            elif not word.text.startswith(("/", "@")):
                for citation in path_citations(word.text, word.line, word.column):
                    yield citation._replace(folder=self._folder)
            previous = word.text


def _unquoted(word: _Word) -> _Word:
    if len(word.text) > 1 and word.text[0] in "'\"" and word.text[-1] == word.text[0]:
        return _Word(word.text[1:-1], word.line, word.column + 1)
    return word


def _targets(words: list[_Word], folder: str) -> Iterator[Citation]:
    """Yield the targets of make, the recipe of just, or the script that a package manager runs."""
    program = words[0].text.replace("gmake", "make")
    workspaces: list[str] = []
    takes_all_workspaces = False
    arguments: list[_Word] = []
    rest = iter(words[1:])
    for word in rest:
        if word.text == "--":
            break
        option, equals, value = word.text.partition("=")
        is_script_runner = program in _SCRIPT_RUNNERS
        # npm reads its options anywhere. The others pass on what follows the script.
        if program not in ("npm", "make") and [argument for argument in arguments if argument.text != "run"]:
            break
        selects = is_script_runner and (option in _WORKSPACE_OPTIONS or (program, option) == ("npm", "-w"))
        names_file = option in _FILE_OPTIONS and not is_script_runner
        if (program, option) == ("just", "--set"):
            next(rest, None)  # the variable, which its value follows
        if selects or names_file or option in _FOLDER_OPTIONS or option in _OTHER_OPTIONS_WITH_VALUE:
            if not equals:
                value = next(rest, _Word("", 0, 0)).text
            if selects:
                workspaces.append(value.strip("'\""))
            elif names_file:
                folder = posixpath.join(folder, posixpath.dirname(value))
            elif option in _FOLDER_OPTIONS:
                folder = posixpath.join(folder, value)
        elif is_script_runner and option in _ALL_WORKSPACES_OPTIONS:
            takes_all_workspaces = True
        elif not equals and not option.startswith("-") and option != "foreach":
            arguments.append(word)

    if takes_all_workspaces and not workspaces:
        workspaces = [ANY_WORKSPACE]
    if program in _SCRIPT_RUNNERS:
        arguments = _script(program, arguments)
    for word in arguments:
        if _TARGET.fullmatch(word.text):
            yield Citation(
                kind=NameKind.COMMAND,
                name=word.text,
                line=word.line,
                column=word.column,
                folder=folder,
                qualifier=program,
                workspaces=" ".join(workspaces),
            )


def _script(program: str, arguments: list[_Word]) -> list[_Word]:
    """Return the argument that names a script, if there is one."""
    if not arguments:
        return []
    first = arguments[0].text
    if first in ("run", "run-script"):
        return arguments[1:2]
    if program == "npm" and first not in _NPM_SHORTHANDS:
        return []
    if _BUILT_IN_COMMANDS.fullmatch(first) or (program == "bun" and first in ("test", "build")):
        return []
    return arguments[:1]
