"""The real test runners that `.ci/runners` installs."""

import os
from pathlib import Path

from tests.support.sandbox import REPOSITORY, program

FOLDER = Path(os.environ.get("SAYSO_RUNNERS") or REPOSITORY / ".runners").resolve()
NODE_MODULES = FOLDER / "npm/node_modules"


def runner(name):
    """Return the path of a runner that was installed for the tests, or else of the machine's own."""
    return program(str(FOLDER / "conda/bin" / name), str(NODE_MODULES / ".bin" / name), name)
