"""Passing the signals that Sayso gets on to a command in a sandbox, which no terminal reaches."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

# A terminal or a supervisor would send these to the command's children too.
_FOR_ALL = ("SIGINT", "SIGQUIT", "SIGHUP", "SIGTERM", "SIGWINCH")
_FOR_THE_COMMAND = ("SIGUSR1", "SIGUSR2")


@contextmanager
def passing_signals_to(pid: int, *, all_of_them: bool) -> Iterator[None]:
    """Within the block, Ctrl-Z and `fg` act on the command too. With `all_of_them`, only it gets the other signals."""

    def pass_on(number: int, _frame: FrameType | None) -> None:
        _send(pid, number, to_children=signal.Signals(number).name in _FOR_ALL)

    def suspend(_number: int, _frame: FrameType | None) -> None:
        _send(pid, signal.SIGSTOP, to_children=True)
        signal.raise_signal(signal.SIGSTOP)
        _send(pid, signal.SIGCONT, to_children=True)

    passed_on = (*_FOR_ALL, *_FOR_THE_COMMAND) if all_of_them else ()
    handlers = {signal.Signals[name]: pass_on for name in passed_on} | {signal.SIGTSTP: suspend}
    # A signal that is ignored, as under `nohup`, stays so.
    wanted = {number: handler for number, handler in handlers.items() if signal.getsignal(number) != signal.SIG_IGN}
    previous = {number: signal.signal(number, handler) for number, handler in wanted.items()}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _send(pid: int, number: int, *, to_children: bool) -> None:
    import psutil

    processes = []
    with suppress(psutil.NoSuchProcess):
        processes.append(psutil.Process(pid))
        if to_children:
            processes += processes[0].children(recursive=True)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
