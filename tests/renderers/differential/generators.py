"""Finds the generators that `.ci/generators` installs, and builds sites with them."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.sandbox import REPOSITORY, Sandbox, program

FOLDER = Path(os.environ.get("SAYSO_GENERATORS") or REPOSITORY / ".generators").resolve()
# Each generator's program, from its own folder in FOLDER.
PROGRAMS = {
    "mdbook": "bin/mdbook",
    "hugo": "bin/hugo",
    "sphinx": "bin/sphinx-build",
    "mkdocs": "bin/mkdocs",
    "vitepress": "node_modules/.bin/vitepress",
    "starlight": "node_modules/.bin/astro",
    "docusaurus": "node_modules/.bin/docusaurus",
}
SLOW = ("vitepress", "starlight", "docusaurus")
BUILD_ENVIRONMENT = {
    "ASTRO_TELEMETRY_DISABLED": "1",
    "ASTRO_DISABLE_UPDATE_CHECK": "true",
    "DO_NOT_TRACK": "1",
    "NO_UPDATE_NOTIFIER": "1",
    "NO_COLOR": "1",
    "CI": "1",
    "LC_ALL": "C.UTF-8",
}
BUILD_SECONDS = 600


class Build(NamedTuple):
    """A copy of the repository in which a generator has run, and all that the generator printed."""

    folder: Path
    log: str


def find_generator(name: str) -> Path:
    """Return a generator's program. Without it the test is skipped, unless this run must have it."""
    if name == "jekyll":
        return Path(program("jekyll"))
    wants_slow = bool(os.environ.get("SAYSO_SLOW_GENERATORS"))
    if name in SLOW and not wants_slow:
        pytest.skip(f"{name} is slow: run `make test-generators`, or set SAYSO_SLOW_GENERATORS=1")
    if (FOLDER / name / ".installed").is_file():
        return FOLDER / name / PROGRAMS[name]
    reason = f"no {name} in {FOLDER}: run `.ci/generators {name}`"
    if os.environ.get("SAYSO_REQUIRE_PROGRAMS"):
        pytest.fail(reason)
    pytest.skip(reason)


def build(name: str, box: Sandbox, *arguments: str, cwd: str = ".", may_fail: bool = False) -> Build:
    """Run a generator with `arguments` in the folder `cwd` of a copy of the box, so that Sayso sees sources only.

    The copy gets the `node_modules` of a generator from npm. A build that fails fails the test, unless it `may_fail`.
    """
    generator = find_generator(name)
    copy = box.root.with_name(f"{box.root.name}-built")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(box.root, copy, symlinks=True)
    if name in SLOW:
        _copy_packages(FOLDER / name / "node_modules", copy / "node_modules")
        generator = copy / PROGRAMS[name]
    done = subprocess.run(
        [generator, *arguments],
        cwd=copy / cwd,
        env=os.environ | BUILD_ENVIRONMENT | {"HUGO_CACHEDIR": str(copy / ".hugo-cache")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=BUILD_SECONDS,
    )
    if done.returncode and not may_fail:
        pytest.fail(f"{name} ended with {done.returncode} in {copy}:\n{done.stdout[-4000:]}", pytrace=False)
    return Build(folder=copy, log=done.stdout)


def _copy_packages(source: Path, target: Path) -> None:
    """A symlink would not do: bundlers write their caches there, and Astro wants its packages inside the project."""
    shutil.copytree(source, target, symlinks=True, copy_function=_link_or_copy)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
