"""Finding out whether this machine can make a sandbox. Only starting one tells."""

import subprocess
import tempfile
from pathlib import Path

from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.confinement import confined
from sayso.agents.sandbox.launching import Streams
from sayso.agents.sandbox.plan import Place


def try_sandbox() -> None:
    """Start a sandbox in an empty folder, or raise `NoSandbox`."""
    with tempfile.TemporaryDirectory(prefix="sayso-") as name:
        folder = Path(name).resolve()
        place = Place(top=folder, root=folder, folder=folder, scratch=folder)
        with confined(["true"], place, Access(), Streams(stdin=subprocess.DEVNULL)) as running:
            running.launcher.wait()
