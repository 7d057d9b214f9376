"""A progress bar that appears only once a run has turned out to be long."""

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.5  # seconds before the bar appears
_FRAME = 0.1  # seconds between two drawings


class ProgressBar:
    """Call it with how many documents are done, of how many."""

    def __init__(self) -> None:
        self._next_frame = time.monotonic() + _PATIENCE
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if done == total and self._bar:
            self._bar.stop()
            self._bar = None
        elif done < total and time.monotonic() >= self._next_frame:
            self._next_frame = time.monotonic() + _FRAME
            if self._bar is None:
                self._bar = _start_bar(total)
            self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)


def _start_bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = ("Reading documents", BarColumn(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task("", total=total)
    bar.start()
    bar.console.show_cursor()  # or an interrupted run would leave it hidden
    return bar
