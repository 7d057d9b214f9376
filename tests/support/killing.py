"""Running a command in a child process that is disturbed just before its nth change to the file system."""

import os
import signal
import sys

# Each rename through ctypes opens the C library first.
_CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown", "os.utime", "ctypes.dlopen")


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def run_disturbed(box, arguments, actions):
    """Run Sayso, and call `actions[n]` before its nth change. Return its exit code, or minus its signal."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = 99
    try:
        sys.addaudithook(_Disturber(actions, ignored=os.environ["SAYSO_CACHE_DIR"]))
        result = box.run(*arguments)
        (box.root.parent / "output").write_text(result.output)
        code = result.exit_code
    finally:
        os._exit(code)


class _Disturber:
    def __init__(self, actions, ignored):
        self._actions = actions
        self._ignored = (ignored, os.devnull)
        self._count = 0
        self._is_acting = False

    def __call__(self, event, arguments):
        is_write = event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if self._is_acting or not (is_write or event in _CHANGES):
            return
        path = str(arguments[0])
        if path.startswith(self._ignored) or path.endswith("/output") or "__pycache__" in path:
            return
        self._count += 1
        if self._count in self._actions:
            self._is_acting = True
            self._actions[self._count]()
            self._is_acting = False
