"""Tell the files that belong to the test from those that can be a fix."""

import json
import os
import re
import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from sayso.evidence.prove.scripts import files_run_as_test
from sayso.git.command import split_nul
from sayso.git.repository import Repository
from sayso.symbols.table import is_code, is_test

_TEST_SUPPORT = re.compile(
    r"""
      (?:^|/) (?:__snapshots__|__fixtures__|test[-_]?(?:data|fixtures|utils?|helpers?)|testFixtures) /
    | \. (?:snap|ambr|golden|expected|stdout|stderr|snapshot) $  |  \.(?:approved|golden|expected|test-d)\.\w+ $
    | (?:^|/) (?: \.?pytest\.(?:ini|toml) | tox\.ini | noxfile\.py | \.mocharc\.\w+ | nextest\.toml
                | (?:jest|vitest|playwright|karma)\.(?:config|conf|setup|workspace)\.\w+ | setupTests\.\w+
                | junit-platform\.properties ) $
    """,
    re.VERBOSE,
)
# Code with such a name may well be the product's.
_EXPECTED_DATA = re.compile(r"(?:^|/)(?:(?:fixtures?|snapshots?|goldens?|expected)/|(?:expected|golden)[^/]{0,99}$)")
_DECLARES_TESTS = {
    ".py": re.compile(rb"^class \w+\([\w.]*TestCase\):(?s:.{0,2000}?)\n +(?:async )?def test", re.MULTILINE),
    ".java": re.compile(rb"^[ \t]*@(?:Test|ParameterizedTest)\b", re.MULTILINE),
}
_BUILD_FILE = re.compile(
    r"Cargo\.(?:toml|lock)|go\.(?:mod|sum)|pom\.xml|build\.gradle(?:\.kts)?|vite\.config\.\w+|Makefile|[Jj]ustfile"
)
# A script with such a name is a test wherever the command runs it. One with another name may be the product.
_CHECKING_SCRIPT = re.compile(r"(?:^|[_.-])(?:checks?|verify|repro|reproduce|smoke|regression)[_.-]")
_TEST_CASES = re.compile(r"(?:\w{1,40}_)?(?:cases|expected|expectations|fixtures|golden)(?:_\w{1,40})?")
_RUNNER_KEYS = ("jest", "mocha", "ava", "vitest")


class TestFiles:
    """The files of a repository that say what a test command checks."""

    __test__ = False  # or pytest would collect this class

    def __init__(self, repository: Repository, command: Sequence[str]) -> None:
        self._repository = repository
        self._command = " ".join(command)
        self._scripts = [Path(os.path.realpath(file)) for file in files_run_as_test(command, repository.folder)]

    def holds(self, path: str, before: bytes = b"", now: bytes = b"") -> bool:
        """Return whether a file is a test, what one expects, or a runner's settings. Its content can also tell."""
        if is_test(path) or _TEST_SUPPORT.search(path) or self._repository.top / path in self._scripts:
            return True
        if not is_code(path) and _EXPECTED_DATA.search(path):
            return True
        file = PurePosixPath(path)
        if is_code(path) and _CHECKING_SCRIPT.search(file.name) and self._is_run_for_its_exit_code(file.name):
            return True
        if file.suffix in _DECLARES_TESTS:
            return bool(_DECLARES_TESTS[file.suffix].search(now))
        return _runner_settings(file.name, before) != _runner_settings(file.name, now)

    def may_hold(self, path: str, now: bytes) -> bool:
        """Return whether a file can serve the test as well as the product: a build file, or data that tests read."""
        file = PurePosixPath(path)
        if _BUILD_FILE.fullmatch(file.name):
            return True
        if is_code(path):
            if not _TEST_CASES.fullmatch(file.stem):
                return False
            return self._are_all_tests([reader for reader in self._code_with(file.stem) if reader != path])
        if file.suffix in (".md", ".rst", ".txt") and (b">>> " in now or b"```rust" in now):
            return True
        if file.name in self._command and re.search(r"\b(?:diff|cmp) ", self._command):
            return True
        return self._are_all_tests(self._code_with(file.name) or self._code_with(file.parent.name))

    def texts_with(self, word: str) -> list[str]:
        """Return the content of each test that has a word in it."""
        contents = {path: self._content(path) for path in self._code_with(word)}
        texts = [now.decode(errors="replace") for path, now in contents.items() if self.holds(path, now=now)]
        if word in self._command:
            texts.append(self._command)
        return texts

    def paths_named(self, file_name: str) -> list[str]:
        """Return the tests that have this name, in any folder."""
        paths = self._paths_by_name.get(file_name, [])
        return [path for path in paths if self.holds(path, now=self._content(path))]

    def lines_of(self, path: str) -> list[str]:
        return self._content(path).decode(errors="replace").split("\n")

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in split_nul(self._repository.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")):
            if is_code(path):
                paths.setdefault(PurePosixPath(path).name, []).append(path)
        return paths

    @cached_property
    def _own_scripts(self) -> list[Path]:
        """The scripts in the repository that the command runs."""
        return [file for file in self._scripts if file.is_relative_to(self._repository.top) and file.is_file()]

    @cached_property
    def script_text(self) -> str:
        """The command, and the content of its scripts."""
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in self._own_scripts]
        return "\n".join([self._command, *texts])

    def _is_run_for_its_exit_code(self, file_name: str) -> bool:
        """Return whether the command, a shell script or a Makefile starts a file, and pipes its output nowhere."""
        wrappers = [file for file in self._own_scripts if file.suffix in ("", ".sh")]
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in wrappers]
        start = rf"(?:python[\d.]*|node|sh|\)) (?:[\w./-]{{0,200}}/)?{re.escape(file_name)}(?![^;&\n]{{0,200}} \| )"
        return any(re.search(start, text) for text in [self._command, *texts])

    def _are_all_tests(self, paths: list[str]) -> bool:
        return bool(paths) and all(self.holds(path, now=self._content(path)) for path in paths)

    def _content(self, path: str) -> bytes:
        try:
            return (self._repository.top / path).read_bytes()
        except OSError:  # git also lists what was deleted
            return b""

    def _code_with(self, word: str) -> list[str]:
        if not word:
            return []
        options = ("--untracked", "--no-recurse-submodules", "--no-color", "-I", "-l", "-z", "-w", "-F")
        paths = split_nul(self._repository.run("grep", *options, "-e", word, ok=(0, 1)))
        return [path for path in paths if is_code(path)]


def _runner_settings(name: str, content: bytes) -> object:
    """Return what a package's manifest says about running tests, or None if it says nothing."""
    if name not in ("package.json", "pyproject.toml", "setup.cfg"):
        return None
    text = content.decode("utf-8-sig", errors="replace")
    if name == "setup.cfg":
        return re.findall(r"^\[tool:pytest\].*(?:\n(?!\[).*)*", text, re.MULTILINE) or None
    try:
        if name == "pyproject.toml":
            return tomllib.loads(text).get("tool", {}).get("pytest")
        manifest = json.loads(text)
        scripts = {key: script for key, script in manifest.get("scripts", {}).items() if "test" in key}
        return scripts | {key: manifest[key] for key in _RUNNER_KEYS if key in manifest} or None
    except (ValueError, AttributeError, RecursionError):
        return None
