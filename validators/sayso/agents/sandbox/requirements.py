"""What the sandbox needs of the machine."""

import shutil
import sys

from sayso.agents.sandbox.errors import NoSandbox

SRT_VERSION = "0.0.78"
INSTALL_SRT = f"npm install --global @anthropic-ai/sandbox-runtime@{SRT_VERSION}"

_LINUX_PACKAGES = {"bwrap": "bubblewrap", "socat": "socat", "rg": "ripgrep"}  # by program


def require_programs(search_path: str) -> str:
    """Return the path of `srt`. Raise `NoSandbox`, with the commands that install it, if anything is missing."""
    if sys.platform != "linux":
        fix = "Run Sayso in a Linux virtual machine, such as that of WSL 2 or Lima."
        raise NoSandbox("The sandbox runs only on Linux.", fix)
    packages = [name for program, name in _LINUX_PACKAGES.items() if not shutil.which(program, path=search_path)]
    srt = shutil.which("srt", path=search_path)
    if srt and not packages:
        return srt
    missing = list(packages)
    fixes = []
    if packages:
        fixes.append(f"Run `sudo apt-get install {' '.join(packages)}`, or the like for your system.")
    if not srt:
        missing.append("srt")
        fixes.append(f"With Node 20 or later, run `{INSTALL_SRT}`.")
    raise NoSandbox(f"The sandbox needs what is not on the PATH: {', '.join(missing)}.", " ".join(fixes))
