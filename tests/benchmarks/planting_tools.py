"""Runs Sayso and its rivals on a site. Each rival runs with all the settings that may suit the site."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from tests.benchmarks.planting_breaks import Report

RUMDL_FLAVORS = ("standard", "mkdocs", "mdx", "kramdown", "myst", "hugo")
LYCHEE_FALLBACK = ("--fallback-extensions", "md,mdx,markdown,rst,html")
LYCHEE_INDEX = ("--index-files", "index.md,index.mdx,_index.md,README.md,index.html,.")

Flags = tuple[str, ...]


class Site(NamedTuple):
    """A repository, the folder in it that holds the pages, and their paths from `root`."""

    root: Path
    folder: Path
    files: list[str]

    def possible_tops(self) -> list[Path]:
        """Return the folders at which a link that starts with `/` may start."""
        upwards = [folder for folder in (self.folder, *self.folder.parents) if folder.is_relative_to(self.root)]
        assets = [folder / name for folder in upwards for name in ("public", "static")]
        return upwards + [folder for folder in assets if folder.is_dir()]


class Tool(NamedTuple):
    name: str
    settings: Callable[[Site], Iterator[Flags]]
    run: Callable[[Site, Flags], set[Report]]


def find_program(name: str) -> str | None:
    """Look beside this Python first, where `make benchmark` installs the rivals."""
    return shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)


def sayso_findings(site: Site) -> list[dict[str, Any]]:
    """Return the findings about links in the whole repository."""
    output = _json_from([sys.executable, "-m", "sayso", "check", "--json"], site.root)
    if "error" in output:
        raise SystemExit(f"sayso check failed: {output['error']}")
    return [finding for finding in output["findings"] if finding["rule"].startswith("link/")]


def _json_from(command: list[Any], folder: Path) -> Any:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise SystemExit(f"{command[0]} ended with {done.returncode}:\n{done.stderr[-2000:]}") from None


def _sayso_settings(site: Site) -> Iterator[Flags]:
    yield ()


def _run_sayso(site: Site, flags: Flags) -> set[Report]:
    files = set(site.files)
    findings = [finding for finding in sayso_findings(site) if finding["path"] in files]
    return {Report(file=finding["path"], line=finding["line"], target=finding["subject"]) for finding in findings}


def _rumdl_settings(site: Site) -> Iterator[Flags]:
    tops = json.dumps([top.relative_to(site.root).as_posix() for top in site.possible_tops()])
    rooted = ("--config", 'MD057.absolute-links="relative_to_roots"', "--config", f"MD057.roots={tops}")
    for flavor, absolute_links in product(RUMDL_FLAVORS, [(), rooted]):
        yield ("--flavor", flavor, *absolute_links)


def _run_rumdl(site: Site, flags: Flags) -> set[Report]:
    fixed = ["check", "--no-config", "--no-cache", "--enable", "MD051,MD057", "--output-format", "json"]
    reports = set()
    for warning in _json_from([find_program("rumdl"), *fixed, *flags, "--", *site.files], site.root):
        quoted = re.findall(r"'([^']*)'", warning["message"]) or [warning["message"]]
        # "Link fragment 'b' not found in 'a.md'" is about a.md#b.
        reports.add(Report(file=warning["file"], line=warning["line"], target="#".join(reversed(quoted))))
    return reports


def _lychee_settings(site: Site) -> Iterator[Flags]:
    lookups = [(), LYCHEE_FALLBACK, LYCHEE_FALLBACK + LYCHEE_INDEX]
    for fragments, top, lookup in product([("--include-fragments",), ()], site.possible_tops(), lookups):
        yield (*fragments, "--root-dir", str(top), *lookup)


def _run_lychee(site: Site, flags: Flags) -> set[Report]:
    """It runs beside the repository, where it finds none of the repository's own settings for it."""
    fixed = ["--offline", "--no-progress", "--format", "json"]
    # Each name is read as a glob.
    inputs = [re.sub(r"([\[\]*?])", r"[\1]", str(site.root / file)) for file in site.files]
    output = _json_from([find_program("lychee"), *fixed, *flags, "--", *inputs], site.root.parent)
    reports = set()
    for path, errors in output["error_map"].items():
        file = Path(os.path.relpath(path, site.root)).as_posix()
        for error in errors:
            target = error["status"]["text"] if error["url"] == "error:" else error["url"]
            reports.add(Report(file=file, line=error.get("span", {}).get("line", 0), target=target))
    return reports


SAYSO = Tool(name="sayso", settings=_sayso_settings, run=_run_sayso)
RIVALS = (
    Tool(name="rumdl", settings=_rumdl_settings, run=_run_rumdl),
    Tool(name="lychee", settings=_lychee_settings, run=_run_lychee),
)
