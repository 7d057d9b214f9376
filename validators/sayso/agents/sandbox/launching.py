"""The process of `launcher.mjs`, and the two ways to reach it.

The lifeline is a pipe to the launcher: it carries the request, and its end tells that Sayso has died.
The line is a socket that leads into the sandbox, to the script of `entry`.
"""

import json
import os
import re
import socket
import struct
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from sayso.agents.keys import log
from sayso.agents.sandbox.entry import entry_script
from sayso.agents.sandbox.errors import NoSandbox
from sayso.agents.sandbox.plan import Plan
from sayso.agents.sandbox.requirements import INSTALL_SRT
from sayso.agents.sandbox.signals import passing_signals_to
from sayso.base.processes import end_group
from sayso.base.wording import shortened

_LAUNCHER = Path(__file__).with_name("launcher.mjs")
_WITHHELD = ("SAYSO_VAULT_PASSPHRASE", "JAVA_TOOL_OPTIONS")  # `srt` would pass the second on to the command
_PATIENCE_SECONDS = 60
_CREDENTIALS = struct.Struct("iII")  # the sender's process, user and group
_LONGEST_CAUSE = 400


class Streams(NamedTuple):
    """How a command is connected to Sayso. By default, it has Sayso's standard streams."""

    stdin: IO[bytes] | int | None = None
    capture: bool = False  # all that it prints then comes from the launcher's `stdout`
    passes_signals: bool = False  # those that Sayso gets are then the command's


class _FarEnds(NamedTuple):
    """The descriptors that the launcher inherits."""

    lifeline: int
    line: int
    errors: int  # Sayso's standard error


@contextmanager
def launched(srt: str, plan: Plan, command: Sequence[str], streams: Streams) -> Iterator["subprocess.Popen[bytes]"]:
    """Yield the launcher, once the command starts. Afterwards, kill both."""
    request = plan.request()
    if plan.access.keys:
        log.record(plan.access.keys, purpose=plan.access.purpose, folder=plan.place.folder, agent=plan.access.agent)
    with ExitStack() as stack:
        line, far_line = socket.socketpair()
        stack.enter_context(line)
        line.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        line.settimeout(_PATIENCE_SECONDS)
        far_lifeline, near_lifeline = os.pipe()
        lifeline = stack.enter_context(open(near_lifeline, "wb", buffering=0))
        far_ends = _FarEnds(lifeline=far_lifeline, line=far_line.detach(), errors=os.dup(2))
        launcher = _start(srt, plan, far_ends, streams)
        stack.callback(_end, launcher, line)

        request["descriptors"] = [0, 1, 2, far_ends.line, 1 if streams.capture else far_ends.errors]
        with suppress(BrokenPipeError):  # the next step names the cause
            lifeline.write(json.dumps(request).encode() + b"\n")
        pid = _await_report(line, plan)
        stack.enter_context(passing_signals_to(pid, all_of_them=streams.passes_signals))
        place = plan.place
        line.sendall(entry_script(command, place.folder, plan.access, scratch=place.scratch, to_close=far_ends))
        line.shutdown(socket.SHUT_WR)
        _await_report(line, plan)
        yield launcher


def _start(srt: str, plan: Plan, far_ends: _FarEnds, streams: Streams) -> "subprocess.Popen[bytes]":
    # The launcher stays outside. It needs the user's own proxy and authorities, and a shim needs their home.
    environment = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
    environment |= {
        "PATH": plan.place.safe_path,
        "TMPDIR": str(plan.outer_folder),
        "NODE_OPTIONS": f"--import={_LAUNCHER.as_uri()}",
        "SAYSO_LIFELINE": str(far_ends.lifeline),
    }
    try:
        with plan.complaints_file.open("wb") as complaints:
            return subprocess.Popen(
                [srt],
                cwd="/",  # in the worktree, a shim would obey the files there
                env=environment,
                stdin=streams.stdin,
                stdout=subprocess.PIPE if streams.capture else None,
                stderr=complaints,
                pass_fds=far_ends,
                start_new_session=True,  # or Ctrl-C would end the proxy before the command
            )
    except OSError as error:
        raise NoSandbox(f"{srt} cannot be started: {error.strerror}.", f"Run `{INSTALL_SRT}`.") from error
    finally:
        for descriptor in far_ends:
            os.close(descriptor)


def _await_report(line: socket.socket, plan: Plan) -> int:
    """Wait for a byte from the sandbox. Return the id of its sender, which the kernel gives as it is out here."""
    try:
        byte, extras, _flags, _address = line.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
    except (TimeoutError, ConnectionError):
        byte = b""
    if not byte:
        raise _failure(plan.complaints_file.read_text(errors="replace"))
    [(_level, _kind, credentials)] = extras
    pid, _user, _group = _CREDENTIALS.unpack(credentials)
    return int(pid)


def _end(launcher: "subprocess.Popen[bytes]", line: socket.socket) -> None:
    """Kill the launcher, and wait for the sandbox to die with it. Its outermost processes hold the line open."""
    end_group(launcher)
    with suppress(TimeoutError, ConnectionError):
        while line.recv(1024):
            pass


def _failure(complaints: str) -> NoSandbox:
    cause = shortened(" ".join(complaints.split()), _LONGEST_CAUSE) or "`srt` gave no reason"
    fix = f"Check that `srt true` works. Sayso is tested with the version that `{INSTALL_SRT}` installs."
    if re.search(r"namespace|uid.map|Operation not permitted", complaints):
        fix = (
            "Allow user namespaces. On Ubuntu, run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`. "
            "A container must be allowed to make them."
        )
    return NoSandbox(f"The sandbox did not start: {cause.rstrip('.')}.", fix)
