"""Running someone's command: with a time limit, and leaving no process behind."""

import hashlib
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, cast

from sayso.base.command_output import KeptOutput
from sayso.base.errors import CannotTell
from sayso.base.processes import end_group

OutputSink = Callable[[bytes], object]

_TAIL_CHARACTERS = 64_000
_CHUNK_BYTES = 64 * 1024
_DRAIN_SECONDS = 5
_NOT_STARTED = (126, 127, 9009)  # a shell's codes for a command that it cannot run or find


class CommandResult(NamedTuple):
    """The outcome of a command."""

    exit_code: int | None  # None if the time ran out
    seconds: float
    digest: str  # of the whole output
    tail: str  # the end of `text`
    text: str = ""  # the output without colours. Of a very long one, the middle is left out.

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    @property
    def started(self) -> bool:
        return self.exit_code not in _NOT_STARTED


def run(
    command: str | Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    timeout: float,
    *,
    output: OutputSink | None = None,
    errors: OutputSink | None = None,
) -> CommandResult:
    """Run a command to its end, or until the time is up. A command given as one text goes to the shell.

    What it prints is passed to the sinks as it comes. Without a sink for `errors`, they are part of the output.
    """
    process = _start(command, folder, env, separate_errors=bool(errors))
    return follow(process, timeout, output=output, errors=errors)


def follow(
    process: subprocess.Popen[bytes],
    timeout: float,
    *,
    output: OutputSink | None = None,
    errors: OutputSink | None = None,
) -> CommandResult:
    """Do the same for a process that has just been started in a session of its own, with a pipe for its output."""
    started_at = time.perf_counter()
    digest = hashlib.sha256()
    kept_output = KeptOutput()

    def record_output(chunk: bytes) -> None:
        digest.update(chunk)
        kept_output.add(chunk)
        if output:
            with suppress(OSError):  # a reader that has left must not stall the command
                output(chunk)

    readers = [threading.Thread(target=_drain, args=(process.stdout, record_output), daemon=True)]
    if errors:
        readers.append(threading.Thread(target=_drain, args=(process.stderr, errors), daemon=True))
    timed_out = threading.Event()

    def time_out() -> None:
        timed_out.set()
        end_group(process)

    timer = threading.Timer(timeout, time_out)
    try:
        with interrupted_by_termination():
            for reader in readers:
                reader.start()
            timer.start()
            process.wait()
            seconds = time.perf_counter() - started_at
    finally:
        timer.cancel()
        end_group(process)
    for reader in readers:
        reader.join(_DRAIN_SECONDS)  # a daemon that left the group may hold the pipe for ever
    text = kept_output.text()
    return CommandResult(
        exit_code=None if timed_out.is_set() else process.returncode,
        seconds=round(seconds, 3),
        digest=digest.hexdigest(),
        tail=text[-_TAIL_CHARACTERS:],
        text=text,
    )


def run_strictly(
    command: str | Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    timeout: float,
    *,
    output: OutputSink | None = None,
) -> CommandResult:
    """Run a command as `run` does, but fail a shell script, also that of `sh -c`, if any part of it fails."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as notes:
        run_plainly = partial(run, folder=folder, env=env, timeout=timeout, output=output)
        return strictly(run_plainly, command, Path(notes), output)


def strictly(
    run_plainly: Callable[[str | Sequence[str]], CommandResult],
    command: str | Sequence[str],
    notes: Path,
    output: OutputSink | None,
) -> CommandResult:
    """Give `run_plainly` the strict form of a command. `notes` is an empty folder that the command can write."""
    from sayso.base.shell import intent, strict

    if isinstance(command, str):
        command = strict.for_this_system(command, notes)
    elif intent.runs_script(command):
        command = [*command[:2], strict.for_sh(command[2], notes), *command[3:]]
    result = run_plainly(command)
    exit_code = strict.unsettled_exit_code(notes)
    if not result.passed or not exit_code:
        return result
    if output:
        output(f"sayso: the script went on after a command had ended with exit code {exit_code}.\n".encode())
    return result._replace(exit_code=exit_code)


def _start(
    command: str | Sequence[str], folder: Path, env: Mapping[str, str], *, separate_errors: bool
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if separate_errors else subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        message = f"{error.filename or command} could not be started: {error.strerror}."
        fix = "Check the command and its folder, and that it is installed."
        raise CannotTell("cannot-start", message, fix) from error


def _drain(stream: object, sink: OutputSink) -> None:
    with cast(BufferedReader, stream) as reader:
        while chunk := reader.read1(_CHUNK_BYTES):
            sink(chunk)


@contextmanager
def interrupted_by_termination() -> Iterator[None]:
    """Treat SIGTERM and SIGHUP like Ctrl-C. The command is in a session of its own, and would otherwise outlive us."""
    previous_handlers = {}
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                number = getattr(signal, name)
                previous_handlers[number] = signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
