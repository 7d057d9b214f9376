"""Running someone's command: with a time limit, and leaving no process behind."""

import hashlib
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, cast

from sayso.base.errors import CannotTell
from sayso.base.processes import end_group

Sink = Callable[[bytes], object]

_TAIL = 64_000
_NOT_STARTED = (126, 127, 9009)  # a shell's codes for a command that it cannot run or find


class Run(NamedTuple):
    exit_code: int | None  # None if the time ran out
    seconds: float
    digest: str  # of the output
    tail: str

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
    output: Sink | None = None,
    errors: Sink | None = None,
) -> Run:
    """A text goes to the shell. Without a sink for `errors`, they are part of the output."""
    start, digest, tail = time.perf_counter(), hashlib.sha256(), bytearray()

    def keep(chunk: bytes) -> None:
        digest.update(chunk)
        tail[:] = (tail + chunk)[-_TAIL:]
        if output:
            with suppress(OSError):  # a reader that has left must not stall the command
                output(chunk)

    try:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if errors else subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        message = f"{error.filename or command} could not be started: {error.strerror}."
        raise CannotTell(
            "cannot-start", message, "Check the command and its folder, and that it is installed."
        ) from error
    streams = [(process.stdout, keep), *([(process.stderr, errors)] if errors else [])]
    readers = [threading.Thread(target=_drain, args=stream, daemon=True) for stream in streams]
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        end_group(process)

    alarm = threading.Timer(timeout, expire)
    try:
        with _interrupted_by_termination():
            for thread in (*readers, alarm):
                thread.start()
            process.wait()
            seconds = time.perf_counter() - start
    finally:
        alarm.cancel()
        end_group(process)
    for reader in readers:
        reader.join(5)  # a daemon that left the group may hold the pipe for ever
    code = None if expired.is_set() else process.returncode
    return Run(code, round(seconds, 3), digest.hexdigest(), tail.decode(errors="replace"))


def _drain(stream: object, sink: Sink) -> None:
    with cast(BufferedReader, stream) as reader:
        while chunk := reader.read1(1 << 16):
            sink(chunk)


@contextmanager
def _interrupted_by_termination() -> Iterator[None]:
    """The command is in a session of its own, and would outlive us."""
    is_main = threading.current_thread() is threading.main_thread()
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    before = {ending: signal.signal(ending, signal.default_int_handler) for ending in endings}
    try:
        yield
    finally:
        for ending, handler in before.items():
            signal.signal(ending, handler)
