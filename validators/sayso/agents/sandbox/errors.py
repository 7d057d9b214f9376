"""The error of a command that was not started."""

from sayso.base.errors import CannotTell


class NoSandbox(CannotTell):
    """The sandbox could not be made as promised, so the command did not start."""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__("no-sandbox", message, fix)
