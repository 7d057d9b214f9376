"""Taking a secret from the user, so that it is neither an argument nor on the screen."""

import os
import sys
from collections.abc import Callable

import click

from sayso.base.errors import UsageError

_PASTE_SECONDS = 0.05  # the lines of one paste come closer together than this


def refuse_extra_words(secret: str) -> None:
    """Raise `UsageError` if the command has more words than it takes. `secret` says what one of them may be."""
    if click.get_current_context().args:
        message = f"There are more words than the command takes. {secret} is never an argument."
        raise UsageError("usage", message, "Paste it when asked, or pipe it in. Check your shell's history for it.")


def read_secret(question: str, is_whole: Callable[[bytes], bool]) -> bytes:
    """Return all of standard input. At a terminal, ask, and read lines until they are whole or one is empty."""
    if not sys.stdin.isatty():
        return sys.stdin.buffer.read()
    if sys.platform == "win32":
        return str(click.prompt(question, hide_input=True, err=True)).encode()
    # `getpass` reads one line, and throws the rest of a paste away.
    import select
    import termios

    terminal = sys.stdin.fileno()
    settings = termios.tcgetattr(terminal)
    *modes, local_modes, input_speed, output_speed, keys = settings
    termios.tcsetattr(terminal, termios.TCSANOW, [*modes, local_modes & ~termios.ECHO, input_speed, output_speed, keys])
    try:
        click.echo(f"{question}: ", nl=False, err=True)
        pasted = b""
        while line := os.read(terminal, 4096):
            pasted += line
            has_more, _, _ = select.select([terminal], [], [], _PASTE_SECONDS)
            if not has_more and pasted.strip() and (is_whole(pasted) or not line.strip()):
                break
        return pasted
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, settings)
        click.echo(err=True)
