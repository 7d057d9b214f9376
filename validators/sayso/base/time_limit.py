"""A limit on the processor time of work whose cost cannot be told beforehand, such as a user's regular expression."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """The limit was reached. It is no `Exception`, so that no library takes it for a fault of its own."""


@contextmanager
def processor_time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the block once it has used this much processor time.

    Only a signal interrupts a regular expression. So there is no limit on Windows, or outside the main thread.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise OutOfTime

    previous_handler = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)
