"""How CPU time grows when one thing in a project grows tenfold: python -m tests.benchmarks.growth [PART OF A NAME].

A ratio of about 10 is linear and one of about 100 is quadratic. The time of the same command at size 1 is taken
off both figures, since starting up would hide the rest. Each run has an empty cache.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.support.documents import OWNER, canonical, page

SAYSO = Path(sys.executable).parent / "sayso"
LEAST_SECONDS = 0.05  # a smaller difference is noise
HIGHEST_RATIO = 25
TIMEOUT = 30


class Case(NamedTuple):
    name: str
    command: str
    size: int
    files: Callable[[int], dict[str, str]]  # the project at a size


def each(template, count):
    """Return the template so many times, with `@N` as its number and `@M` as the next one."""
    return "".join(template.replace("@N", str(n)).replace("@M", str(n + 1)) for n in range(count))


def body(unit, before="", after="", path="a.md"):
    """Return a project with one file, in which `unit` is repeated."""
    return lambda count: {path: before + each(unit, count) + after, "b.md": "# B\n"}


def nested(opening, closing):
    return lambda count: {"a.md": f"{opening * count}[a](b.md){closing * count}\n", "b.md": "# B\n"}


def governed(unit, before="", after="", **keys):
    """Return a project with one governed document, in whose body `unit` is repeated."""
    return lambda count: OWNER | {"kb/a.md": canonical("A", "[a]", before + each(unit, count) + after, **keys)}


def listed(key, unit, before="[", after="]"):
    """Return a project with one governed document, in whose value for `key` the `unit` is repeated."""

    def files(count):
        keys = {"role": "canonical", "owner": "platform", "topics": "[a]", key: before + each(unit, count) + after}
        return OWNER | {"kb/a.md": page("A", **keys), "a" * 40: ""}

    return files


def documents(path="kb/d@N.md", **keys):
    """Return a project with many documents that have these keys."""

    def files(count):
        paths = each(f"{path}\0", count).split("\0")
        texts = each(page("D@N", **keys) + "\0", count).split("\0")
        return OWNER | dict(zip(paths[:count], texts[:count], strict=True))

    return files


def beside(files, others):
    return lambda count: files(count) | others


SOURCE = {"role": "canonical", "owner": "platform"}
STEPS = "## Steps\n| Step | After |\n|-|-|\n"
CLAIMS = "## Claims\n| Claim | Basis | Evidence |\n|-|-|-|\n"
API = "## Public API\n```\n"
SPEC = {"kind": "spec", "applies_to": "api.py"}
CODE = {"api.py": "def fetch(): ...\n"}
LONG_NAME = {"a" * 40 + ".md": "# A\n"}
DOCS = {"docs/a.md": "# A\n"}

CASES = [
    # Globs
    Case("stars in applies_to", "check", 1000, listed("applies_to", "*a", '"', 'b"')),
    Case("double stars in applies_to", "owner " + "a/" * 40 + "c", 1000, listed("applies_to", "**/a/", '"', 'b"')),
    Case("braces in applies_to", "check", 1000, listed("applies_to", "{a,b}", '"', '"')),
    Case("commas in an open brace", "check", 5000, listed("applies_to", "a,", '["{', '"]')),
    Case("globs in applies_to", "route a --path a", 500, listed("applies_to", '"*.x@N", ')),
    Case("stars in exclude", "check", 1000, beside(body("*a", 'exclude = ["', 'b"]', "sayso.toml"), LONG_NAME)),
    Case("stars in .gitignore", "check", 1000, beside(body("*a", after="b", path=".gitignore"), LONG_NAME)),
    Case("lines in .gitignore", "check", 500, body("*.x@N\n", path=".gitignore")),
    Case("lines in CODEOWNERS", "owner b.md", 500, body("/d@N/ @team\n", path="CODEOWNERS")),
    # Markdown
    Case("links on a line", "check", 5000, body("[a](b.md) ")),
    Case("broken links on a line", "check", 1000, body("[a](b@N%20.md) ")),
    Case("headings with one slug", "check", 5000, body("# A\n\n")),
    Case("links to anchors", "check", 2000, body("# A@N\n\n[a](#a@N)\n\n")),
    Case("missing anchors", "check", 200, body("# Heading @N\n\n[a](#headin-@N)\n\n")),
    Case("definitions", "check", 2000, body("[a][x@N] [a][y@N]\n\n[x@N]: b.md\n\n")),
    Case("nested quotes", "check", 5000, nested("> ", "")),
    Case("nested lists", "check", 5000, nested("- ", "")),
    Case("nested brackets", "check", 10_000, nested("[", "]")),
    Case("nested images", "check", 5000, nested("![", "](b.md)")),
    Case("nested emphasis", "check", 5000, nested("*a **a ", " a** a*")),
    Case("open brackets", "check", 10_000, body("[a](")),
    Case("pairs of brackets", "check", 5000, body("[a]")),
    Case("open emphasis", "check", 10_000, body("*a_ ", "[a](b.md)")),
    Case("backticks", "check", 10_000, body("`a``", "[a](b.md)")),
    Case("dollars", "check", 10_000, body("${a ", "[a](b.md)")),
    Case("footnotes", "check", 2000, body("[^@N]\n\n[^@N]: a\n\n")),
    Case("open tags", "check", 10_000, body('<a b="', "<div>")),
    Case("open comments", "check", 10_000, body("<!-- ", "a ")),
    Case("table cells", "check", 5000, body("[a](b.md)|", "|a|b|\n|-|-|\n|")),
    Case("table rows", "check", 5000, body("|[a](b.md)|b|\n", "|a|b|\n|-|-|\n")),
    Case("suppressions on a line", "check", 1000, body("[a](x.md) <!-- sayso-ignore link/* --> ")),
    Case("suppressions of a file", "check", 1000, body("<!-- sayso-ignore-file role/* -->\n\n[a](x.md)\n\n")),
    # Front matter and statuses
    Case("levels of a TOML key", "check", 5000, body("a.", "+++\n", "a = 1\n+++\n")),
    Case("topics", "graph", 900, listed("topics", "t@N, ")),
    Case("topics without a source", "check", 900, listed("consumes", "t@N, ")),
    Case("brackets in supersedes", "check", 5000, listed("supersedes", "[", '"', '"')),
    Case("dashes in a status", "check", 20_000, governed("-", "## Status\n\na")),
    # Many documents
    Case("supersession chain", "route d1", 200, documents(role="historical", superseded_by="d@M.md")),
    Case("dangling supersessions", "check", 200, documents(role="historical", superseded_by="zz")),
    Case("supersession circles", "check", 200, documents(role="historical", superseded_by="d@N.md")),
    Case("one number in many folders", "check", 200, documents("kb/d@N/0001-a.md", **SOURCE, supersedes="PR 1")),
    Case("consumer chain", "owner t0", 200, documents(**SOURCE, topics="[t@M, t@N]", consumes="[t@N]")),
    Case("sources of one topic", "check", 200, documents(**SOURCE, topics="[t]")),
    Case("owner chain", "graph", 200, documents(role="owner", parent="d@M")),
    # Routing
    Case("sections", "route retry", 2000, body("## Retry @N\n\nRetry it.\n\n")),
    Case("words on a line", "route retry", 20_000, body("retryCount @N ")),
    Case("combining marks", "route retry", 5000, body("\u0301\u0316", "a")),
    # Instructions
    Case("imports", "check", 1000, body("@x@N.md\n", path="AGENTS.md")),
    Case("letters in an import", "check", 10_000, body("a", "@", "$", "AGENTS.md")),
    Case("paths on a line", "check", 1000, beside(body("`docs/a.md` and ", path="AGENTS.md"), DOCS)),
    Case("folders in a path", "check", 2000, beside(body("a/", "`docs/", "`", "AGENTS.md"), DOCS)),
    Case("open markers", "check", 2000, body("# sayso:begin\n", path="AGENTS.md")),
    Case("marks in a fence", "check", 10_000, body("~", "sayso:\n", path="AGENTS.md")),
    # Plans, reports and specs
    Case("steps", "check", 300, governed("| @N | x@N |\n", STEPS, kind="plan")),
    Case("brackets in a plan", "check", 1000, governed("[a](", kind="plan")),
    Case("claims", "check", 300, governed("| a | observed | 0000000@N |\n", CLAIMS, kind="report")),
    Case("words in a claim", "check", 2000, governed("cuts ", CLAIMS + "| ", "| manual | a |", kind="report")),
    Case("lines of a signature", "check", 2000, beside(governed("a,\n", API + "fetch(", "```", **SPEC), CODE)),
    Case("open comments in a spec", "check", 2000, beside(governed("/* \n", API, "```", **SPEC), CODE)),
]


def cpu_seconds(case, size):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        for name, text in case.files(size).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        environment = os.environ | {"SAYSO_CACHE_DIR": f"{scratch}/cache", "SAYSO_STATE_DIR": f"{scratch}/state"}
        command = [SAYSO, *case.command.split()]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, timeout=TIMEOUT)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert result.returncode in (0, 1), f"{case.name}: {result.stderr}"
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(case):
    """Print the figures of one case, and return whether its time grows no faster than its input."""
    try:
        start_up, small, large = (cpu_seconds(case, size) for size in (1, case.size, 10 * case.size))
    except subprocess.TimeoutExpired:
        print(f"{case.name:32} over {TIMEOUT} s", flush=True)
        return False
    ratio = max(large - start_up, LEAST_SECONDS) / max(small - start_up, LEAST_SECONDS)
    print(f"{case.name:32} {case.size:7,} {small:6.2f} s {large:6.2f} s {ratio:6.1f}", flush=True)
    return ratio <= HIGHEST_RATIO


def main():
    wanted = sys.argv[1:] or [""]
    print(f"{'case':32} {'size':>7} {'1x':>8} {'10x':>8} {'ratio':>6}")
    cases = [case for case in CASES if any(part in case.name for part in wanted)]
    too_steep = [case.name for case in cases if not report(case)]
    if too_steep:
        sys.exit(f"These grow faster than their input: {', '.join(too_steep)}.")


if __name__ == "__main__":
    main()
