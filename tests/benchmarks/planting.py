"""Plants broken links in a copy of a site, and counts how many Sayso, rumdl and lychee find.

    python -m tests.benchmarks.planting FOLDER[:PAGES]... [--built DIR [--url URL]] [--list]

PAGES is the subfolder that holds the site's pages. A rival is shown with the settings that found most on that site.
A break is not found by a tool that complained about the same link before it was broken.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from sayso.documents.links.references import ProjectLinks
from sayso.project.project import Project
from tests.benchmarks.planting_breaks import KINDS, Break, Outcome, Report, choose_breaks, outcome, plant, read
from tests.benchmarks.planting_built import BuiltJudge, Judgement
from tests.benchmarks.planting_tools import RIVALS, SAYSO, Flags, Site, Tool, find_program, sayso_findings
from tests.support.served import HOST, ServedSite


class Score(NamedTuple):
    """How a tool did with one choice of settings."""

    flags: Flags
    reports_before: int
    outcomes: dict[Break, Outcome]

    def count(self, wanted: Outcome, kinds: tuple[str, ...] = KINDS) -> int:
        return sum(result is wanted and planted.kind in kinds for planted, result in self.outcomes.items())


class Measurement(NamedTuple):
    unchecked_share: float
    scores: dict[str, Score]  # by tool

    def found_by_some_tool(self) -> set[Break]:
        """The others are mostly on links that were dead before, or that lead to another site."""
        outcomes = [outcome for score in self.scores.values() for outcome in score.outcomes.items()]
        return {planted for planted, result in outcomes if result is Outcome.FOUND}


def copy_site(argument: str, scratch: Path) -> Site:
    """Copy a repository, and list the pages in it that git does not ignore. Symlinks are never written through."""
    source, _, pages = argument.partition(":")
    if not Path(source, pages).is_dir():
        raise SystemExit(f"{Path(source, pages)} is not a folder.")
    root = scratch / "site"
    shutil.copytree(source, root, symlinks=True, ignore=shutil.ignore_patterns("node_modules", ".venv", ".generators"))
    if not (root / ".git").exists():
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pages or "."]
    listed = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout.split("\0")
    names = [name for name in sorted(listed) if name.endswith((".md", ".mdx", ".markdown"))]
    files = [name for name in names if (root / name).is_file() and (root / name).resolve() == root / name]
    if not files:
        raise SystemExit(f"{argument} has no Markdown files.")
    return Site(root=root, folder=root / pages, files=files)


def show_coverage(site: Site) -> float:
    """Print how many of the pages' internal links Sayso checks, and return the share that it does not."""
    files = set(site.files)
    verdicts = [reference.verdict for reference in ProjectLinks(Project(site.root)) if reference.page in files]
    reasons = Counter(str(verdict.unchecked) for verdict in verdicts if verdict.unchecked)
    del reasons["external-url"]
    checked = sum(not verdict.unchecked for verdict in verdicts)
    share = reasons.total() / max(checked + reasons.total(), 1)
    print(f"  internal links: {checked} checked, {reasons.total()} unchecked ({share:.1%}) {dict(reasons) or ''}")
    return share


def show_errors(site: Site, options: argparse.Namespace) -> None:
    """Print Sayso's link errors in the pages as they are, judged by the built site if there is one."""
    everywhere = [finding for finding in sayso_findings(site) if finding["severity"] == "error"]
    errors = [error for error in everywhere if (site.root / error["path"]).is_relative_to(site.folder)]
    print(f"  link errors: {len(errors)} in the pages, {len(everywhere) - len(errors)} in the rest of the repository")
    judge = None
    if options.built and errors:
        url = urlsplit(options.url)
        base = url.path.rstrip("/") + "/"
        judge = BuiltJudge(ServedSite(options.built, base=base, host=url.netloc, clean_urls=True))
    judgements: Counter[Judgement] = Counter()
    for error in errors:
        line = f"    {error['path']}:{error['line']}  {error['subject']}  [{error['rule']}]"
        if judge:
            judgement, ground = judge.judge(read(site.root / error["path"]), error["line"], error["subject"])
            judgements[judgement] += 1
            line += f"  {judgement.upper()}: {ground}"
        if options.list:
            print(line)
    if judge:
        print("  by the built site: " + ", ".join(f"{judgements[judgement]} {judgement}" for judgement in Judgement))


def best_scores(site: Site, tools: list[Tool], breaks: list[Break]) -> dict[str, Score]:
    """Plant the breaks, and return each tool's best score: the most found, and then the least noise."""
    before: dict[tuple[Tool, Flags], set[Report]] = {}
    for tool in tools:
        for flags in tool.settings(site):
            before[tool, flags] = tool.run(site, flags)
    plant(site.root, breaks)
    scores: dict[str, list[Score]] = {tool.name: [] for tool in tools}
    for (tool, flags), earlier in before.items():
        later = tool.run(site, flags)
        outcomes = {planted: outcome(planted, earlier, later) for planted in breaks}
        scores[tool.name].append(Score(flags=flags, reports_before=len(earlier), outcomes=outcomes))
    return {name: max(tried, key=_merit) for name, tried in scores.items()}


def _merit(score: Score) -> tuple[int, int]:
    return score.count(Outcome.FOUND), -score.reports_before


def show_scores(site: Site, breaks: list[Break], scores: dict[str, Score]) -> None:
    planted = Counter(planted.kind for planted in breaks)
    columns = [*KINDS, "found", "flagged before", "missed", "reports unplanted"]

    def row(name: str, cells: list[object], note: str = "") -> None:
        padded = "".join(f"{cell:>{len(column) + 2}}" for cell, column in zip(cells, columns, strict=False))
        print(f"  {name:8}{padded}  {note}".rstrip())

    row("", list(columns))
    row("planted", [*(planted[kind] for kind in KINDS), len(breaks)])
    for name, score in scores.items():
        by_kind = [score.count(Outcome.FOUND, (kind,)) for kind in KINDS]
        by_outcome = [score.count(result) for result in Outcome]
        row(name, [*by_kind, *by_outcome, score.reports_before], " ".join(score.flags).replace(str(site.root), "."))


def show_misses(score: Score) -> None:
    for planted, result in score.outcomes.items():
        if result is not Outcome.FOUND:
            print(f"    {result}: {planted.file}:{planted.link.line}  {planted.address}  ({planted.link.form})")


def measure(argument: str, tools: list[Tool], options: argparse.Namespace) -> Measurement:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SAYSO_CACHE_DIR"] = str(Path(scratch, "cache"))
        site = copy_site(argument, Path(scratch).resolve())
        print(f"{argument}: {len(site.files)} pages", flush=True)
        unchecked_share = show_coverage(site)
        show_errors(site, options)
        breaks = choose_breaks(site.root, site.files, per_kind=options.breaks, seed=options.seed)
        scores = best_scores(site, tools, breaks)
        show_scores(site, breaks, scores)
        if options.list:
            show_misses(scores[SAYSO.name])
        return Measurement(unchecked_share=unchecked_share, scores=scores)


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", nargs="+", metavar="FOLDER[:PAGES]")
    parser.add_argument("--breaks", type=int, default=30, help="the most breaks of each kind in a site")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--built", type=Path, metavar="DIR", help="judge Sayso's errors by this build of the site")
    parser.add_argument("--url", default=f"https://{HOST}/", help="the address for which the site was built")
    parser.add_argument("--list", action="store_true", help="list Sayso's errors, and the breaks that it missed")
    parser.add_argument("--no-rivals", action="store_true", help="run only Sayso")
    options = parser.parse_args(arguments)
    if options.built and (len(options.sites) > 1 or not options.built.is_dir()):
        parser.error("--built names the folder that one site was built into")
    for rival in RIVALS:
        if not options.no_rivals and not find_program(rival.name):
            parser.error(f"there is no {rival.name} on the PATH: install it, or give --no-rivals")
    return options


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    tools = [SAYSO] if options.no_rivals else [SAYSO, *RIVALS]
    measurements = [measure(site, tools, options) for site in options.sites]
    planted = sum(len(measurement.scores[SAYSO.name].outcomes) for measurement in measurements)
    findable = sum(len(measurement.found_by_some_tool()) for measurement in measurements)
    print(f"In all, of {planted} breaks, of which some tool found {findable}:")
    for tool in tools:
        found = sum(measurement.scores[tool.name].count(Outcome.FOUND) for measurement in measurements)
        print(f"  {tool.name} found {found} ({found / max(planted, 1):.1%})")
    print(f"Median share of links unchecked: {median(measured.unchecked_share for measured in measurements):.1%}")


if __name__ == "__main__":
    main()
