"""CPU time at ten times the input, over that at once the input: python -m tests.benchmarks.growth_code [WORD].

A ratio near 10 is linear, and one near 100 is quadratic. Start-up is left out. The guard only reads its commands.
"""

import json
import os
import resource
import sys
from collections.abc import Callable
from typing import NamedTuple

from click.testing import CliRunner

from sayso.cli.main import main as sayso
from tests.benchmarks.speed import repository

GROWTH = 10


class Case(NamedTuple):
    """Input that is large in one dimension. `prepare` lays it out in a sandbox, and returns the call to measure."""

    name: str
    size: int
    prepare: Callable
    make_input: Callable


def each(template, count):
    """Repeat a text, with `#` for a number that counts up and `^` for the number after it."""
    return "".join(template.replace("#", str(number)).replace("^", str(number + 1)) for number in range(count))


def files(name, content, count):
    """Repeat a file, with its name and content numbered as `each` does."""
    return {
        name.replace("#", str(number)): content.replace("#", str(number)).replace("^", str(number + 1))
        for number in range(count)
    }


def guard(box, line):
    return lambda: box.run("guard", "--", line)


def team_guard(box, pattern_and_line):
    pattern, line = pattern_and_line
    box.write({"sayso.toml": f"[guard]\nproductive = [{json.dumps(pattern)}]\n"})
    return guard(box, line)


def hook(box, event):
    message = json.dumps({"cwd": str(box.root), "session_id": "one", **event})
    return lambda: CliRunner().invoke(sayso, ["-C", str(box.root), "hook", "claude"], input=message)


def patch_hook(box, documents_and_patch):
    documents, patch = documents_and_patch
    box.commit({"sayso.toml": "\n", **documents})
    return hook(box, {"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"input": patch}})


def stop_hook(box, text):
    box.commit({"sayso.toml": "\n", "a.md": text}).write({"a.md": f"{text}\nMore.\n"})
    return hook(box, {"hook_event_name": "Stop"})


def preflight(box, site):
    box.write({f"site/{name}": content for name, content in {"index.html": "<html>", **site}.items()})
    return lambda: box.run("preflight", "site", "--json")


def page(box, body):
    return preflight(box, {"index.html": f"<html><body>{body}"})


def export(box, documents):
    box.commit({f"docs/{name}": content for name, content in documents.items()})
    return lambda: box.run("export", box.root.parent / "exported")


def graph(box, documents):
    box.commit(documents)
    return lambda: box.run("graph", "--format", "svg")


def risk(box, changed):
    box.commit(dict.fromkeys(changed, "\n")).write(changed)
    return lambda: box.run("risk", "--base", "main", "--json")


def review(box, changed):
    box.commit(dict.fromkeys(changed, "\n")).write(changed)
    return lambda: box.run("review", "--base", "main")


def baseline(box, sources):
    """Compare the sources with a version in which each `OLD` has become `NEW`."""
    box.commit(sources).write({name: content.replace("OLD", "NEW") + "\n" for name, content in sources.items()})
    return lambda: box.run("baseline", "compare", "--against", "HEAD", "--json")


def python(box, source):
    return baseline(box, {"api.py": source})


def typescript(box, source):
    return baseline(box, {"api.ts": source})


DECISION = "---\nrole: canonical\nowner: team\ntopics: [t#]\nsupersedes: [d^.md]\n---\n\nText.\n"
DIAMOND = "class A^(A#, B#): ...\nclass B^(A#, B#): ...\n"
TWO_WILDCARDS = 'export * from "./a^"\nexport * from "./b^"\nexport function f#(x: Gone) {}\n'
OWN_SHAPE = "{a#: 1, b: OLD | NEW} | "
RUST_MODULE = "pub mod m# { pub use super::*; } pub use m#::*;\n"


def module_diamonds(count):
    return files("a#.ts", TWO_WILDCARDS, count) | files("b#.ts", TWO_WILDCARDS, count)


CASES = [
    Case("a chain of commands", 500, guard, lambda n: "ls && " * n + "ls"),
    Case("one long pipeline", 500, guard, lambda n: "ls | " * n + "ls"),
    Case("many pipelines", 300, guard, lambda n: "ls | wc\n" * n),
    Case("many arguments", 5000, guard, lambda n: "rm " + "file " * n),
    Case("many assignments", 3000, guard, lambda n: "env " + "A=1 " * n + "ls"),
    Case("many expansions", 3000, guard, lambda n: 'echo "' + "$a " * n + '"'),
    Case("nested substitutions", 200, guard, lambda n: 'echo "$(' * n + "ls" + ')"' * n),
    Case("nested subshells", 1000, guard, lambda n: "( " * n + "ls" + " )" * n),
    Case("nested wrappers", 500, guard, lambda n: "sudo " * n + "ls"),
    Case("nested find", 30, guard, lambda n: "find -exec " * n + "ls"),
    Case("unclosed brackets", 500, guard, lambda n: "echo $( [ ${ " * n),
    Case("a long here-document", 3000, guard, lambda n: "cat <<END\n" + "a $b c\n" * n + "END"),
    Case("a long option", 3000, guard, lambda n: "bash -" + "c" * n + "1"),
    Case("blank lines in SQL", 2000, guard, lambda n: "psql -c '" + "\n" * n + "x'"),
    Case("unclosed SQL comments", 2000, guard, lambda n: "psql -c '" + "/* " * n + "'"),
    Case("unended SQL", 500, guard, lambda n: "psql -c '" + "alter a\nupdate a set b\n" * n + "where c'"),
    Case("stars in a pattern", 200, team_guard, lambda n: ("ship " + "*a" * n + "b", "ship " + "a" * 5000)),
    Case("gaps in a pattern", 200, team_guard, lambda n: ("ship ... a ... a ... a ... b", "ship " + "a " * n)),
    Case("spaces in a patch", 3000, patch_hook, lambda n: ({}, "*** Update File: a" + " " * n + "b")),
    Case("edited pages", 30, patch_hook, lambda n: (files("d#.md", "A\n", n), each("*** Update File: d#.md\n", n))),
    Case("old broken links", 400, stop_hook, lambda n: each("[a](gone#.md)\n", n)),
    Case("many pages", 50, preflight, lambda n: files("p#.html", '<html><a href="p^.html">a</a>', n)),
    Case("stars in robots.txt", 5000, preflight, lambda n: {"robots.txt": "User-agent: *\nDisallow: " + "*" * n}),
    Case("a group of robots", 200, preflight, lambda n: {"robots.txt": "User-agent: *\n" * n + "Allow: /a\n" * n}),
    Case("blank headers", 1000, preflight, lambda n: {"_headers": "/*\n" + " \n" * n}),
    Case("a long sitemap address", 5000, preflight, lambda n: {"robots.txt": "Sitemap: " + "/%61" * n}),
    Case("settings with secrets", 2000, preflight, lambda n: {"a.txt": "token=password: 10.1.2.3 /home/a.corp" * n}),
    Case("a long link", 10_000, page, lambda n: '<a href="' + "/a" * n + '">'),
    Case("broken images", 1000, page, lambda n: each('<img alt="" srcset="a#.png 2x">' + " " * 200, n)),
    Case("nested elements", 4000, page, lambda n: "<div>" * n + "</div>" * n),
    Case("nested menus", 300, page, lambda n: "<nav><h3>a</h3>" * n),
    Case("nested JSON-LD", 5000, page, lambda n: '<script type="application/ld+json">' + "[" * n + "</script>"),
    Case("a chain of decisions", 40, export, lambda n: files("d#.md", DECISION, n)),
    Case("anchors", 100, export, lambda n: {"a.md": each("H#\n--\n\n[a](@h#)\n\n", n).replace("@", "#")}),
    Case("opening comments", 1000, export, lambda n: {"a.md": "<!-- a -->\n" * n}),
    Case("a chain of decisions", 120, graph, lambda n: files("d#.md", DECISION, n)),
    Case("a long title", 5000, graph, lambda n: {"d0.md": DECISION + "\n# " + "a_ " * n}),
    Case("many packages", 30, risk, lambda n: files("p#/__init__.py", "A = #\n", n)),
    Case("many assertions", 1000, risk, lambda n: {"test_a.py": each("def test_#():\n    assert f(#)\n", n)}),
    Case("colons in an address", 2000, risk, lambda n: {"a.txt": "://" + "a:" * n}),
    Case("a long Rust name", 1000, risk, lambda n: {"a.rs": "fn " + "assert" * n + "() {}"}),
    Case("backticks", 3000, review, lambda n: {"a.txt": "`" * n + "\n`" * n}),
    Case("many files", 30, review, lambda n: files("f#.txt", "a\n", n)),
    Case("modules of one name", 40, baseline, lambda n: files("p#/models.py", "A = #\n", n)),
    Case("parameters", 500, python, lambda n: "def f(" + each("a#, ", n) + "b: OLD): ..."),
    Case("a chain of classes", 150, python, lambda n: each("class A^(A#): ...\n", n)),
    Case("diamonds of classes", 4, python, lambda n: each(DIAMOND, n)),
    Case("private aliases", 2, python, lambda n: each(f"_A^ = tuple[{'_A#, ' * n}]\n", 8) + "a: _A8"),
    Case("a union of strings", 500, typescript, lambda n: "export type A = " + each('"a#" | ', n) + "OLD"),
    Case("a union of shapes", 100, typescript, lambda n: "export type A = " + each(OWN_SHAPE, n) + "1"),
    Case("nested shapes", 100, typescript, lambda n: "export let a: " + "{a: " * n + "OLD" + "}" * n),
    Case("wide aliases", 10, typescript, lambda n: each(f"type A^ = [{'A#, ' * n}OLD]\n", 4) + "export let a: A4"),
    Case("doubled constants", 5, typescript, lambda n: each("export const a^ = a# + a#\n", n)),
    Case("requires", 500, typescript, lambda n: each('export function f#() {}\nvar a# = require("a")\n', n)),
    Case("prototypes", 300, typescript, lambda n: each("export function F#() {}\nF#.prototype.a = 1\n", n)),
    Case("a long number", 1000, typescript, lambda n: "export const a = 1." + "0" * n + "1"),
    Case("diamonds of modules", 3, baseline, module_diamonds),
    Case("a chain of modules", 60, baseline, lambda n: files("a#.ts", 'export {a} from "./a^"\n', n)),
    Case("Go constants", 400, baseline, lambda n: {"a.go": "package a\n" + each("const A^ = A#\n", n)}),
    Case("a Java package", 500, baseline, lambda n: {"A.java": "public class A { public " + "a." * n + "b c; }"}),
    Case("Rust methods", 300, baseline, lambda n: {"lib.rs": "pub struct A;" + each("impl A { pub fn f#() {} }\n", n)}),
    Case("Rust modules", 60, baseline, lambda n: {"lib.rs": each(RUST_MODULE, n)}),
    Case("nested Rust modules", 100, baseline, lambda n: {"lib.rs": "pub mod a {" * n + "}" * n}),
]  # fmt: skip


def cpu_seconds():
    """Return the CPU time of this process, and of those that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(case, size):
    """Return the CPU time and the exit code of one run in a fresh project."""
    with repository() as box:
        os.environ["SAYSO_STATE_DIR"] = str(box.root.parent / "state")
        run = case.prepare(box, case.make_input(size))
        start = cpu_seconds()
        result = run()
        seconds = cpu_seconds() - start
    assert "RecursionError" not in result.output, case.name
    return seconds, result.exit_code


def report(case):
    measure(case, 1)  # imports what the command needs
    small, _ = measure(case, case.size)
    large, exit_code = measure(case, case.size * GROWTH)
    label = f"{case.prepare.__name__}: {case.name}"
    print(f"{label:40}{small:7.3f} s {large:7.3f} s {large / small:6.1f} x   exit {exit_code}", flush=True)


def main(word=""):
    for case in CASES:
        if word in f"{case.prepare.__name__}: {case.name}":
            report(case)


if __name__ == "__main__":
    main(*sys.argv[1:])
