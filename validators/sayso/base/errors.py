"""Exit codes, and the errors that reach a user as a message with a next step."""

from enum import IntEnum


class Exit(IntEnum):
    """The exit codes that all commands share."""

    HOLDS = 0
    FAILS = 1
    USAGE = 2
    CANNOT_TELL = 3
    NOT_STARTED = 125  # only of `sandbox`, whose other codes are its command's


class SaysoError(Exception):
    """A failure that has a stable `code`, a `message` that names the cause, and a `fix` to try next."""

    exit = Exit.FAILS

    def __init__(self, code: str, message: str, fix: str) -> None:
        super().__init__(code, message, fix)
        self.code = code
        self.message = message
        self.fix = fix

    def __str__(self) -> str:
        return self.message


class UsageError(SaysoError):
    """The request or the configuration is wrong."""

    exit = Exit.USAGE


class CannotTell(SaysoError):
    """Something that the answer depends on did not answer."""

    exit = Exit.CANNOT_TELL


class MissingExtra(CannotTell):
    """An optional dependency is needed and is not installed."""

    def __init__(self, name: str) -> None:
        fix = f'In a clone of Sayso, run `pip install ".[{name}]"`.'
        super().__init__("missing-extra", f"This needs the extra `{name}`, which is not installed.", fix)


def require_extra(name: str, module: str) -> None:
    """Raise `MissingExtra` unless the extra that brings this module is installed."""
    from importlib.util import find_spec

    if not find_spec(module):
        raise MissingExtra(name)


class ParseError(Exception):
    """A text does not follow its format. `line` counts from 1."""

    def __init__(self, message: str, line: int, fix: str) -> None:
        super().__init__(message, line, fix)
        self.message = message
        self.line = line
        self.fix = fix
