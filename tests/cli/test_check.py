import os
import pty
import subprocess
import sys

import pytest

from sayso.cli import progress
from sayso.documents.checking import run

FILES = {
    "a, b.md": "# A\n\n見る [the guide](Guide.md) or https://example.org, [x](https://example.org).\n",
    "guide.md": "# G\n",
}
TEXT = """\
a, b.md:3:4: error: `Guide.md` differs from `guide.md` in letter case. [link/wrong-case]
    3 | 見る [the guide](Guide.md) or https://example.org, [x](https://example.org).
      |                  ^^^^^^^^
  see: guide.md:1, the likely target
  fix: Change it to `guide.md`.

1 error, 0 warnings. Checked 2 documents and 1 link.
`sayso check --fix` repairs 1 of them.
Rendered by GitHub.
Not checked: 1 external-url.
Sayso checks structure and references, not whether a document is true.
"""


def test_text(box):
    assert box.write(FILES).run("check").output == TEXT


def test_a_terminal_obeys_nothing_in_a_document(box):
    box.write({"a.md": "\x1b[2J [x](<\x1b[31m.md>)\n"})
    assert (
        b"\x1b"
        not in subprocess.run([sys.executable, "-m", "sayso", "-C", box.root, "check"], capture_output=True).stdout
    )


def test_github(box):
    first = box.write(FILES).run("check", "--format", "github").output.split("\n")[0]
    assert first.startswith("::error file=a%2C b.md,line=3,col=4,title=link/wrong-case::")
    assert first.endswith("%0AChange it to `guide.md`.")


def test_a_path_keeps_what_is_in_it_and_what_it_broke(box):
    box.write(
        {"a.md": "[x](d/b.md#gone)\n", "c.md": "[x](deleted.md)\n", "d/b.md": "# B\n", "m.py": "x", "sayso.toml": "\n"}
    )
    assert [path for path, *_ in box.findings("d")] == ["a.md"]
    assert [path for path, *_ in box.findings("deleted.md")] == ["c.md"]
    assert box.json("check", "typo.md", code=2)["error"]["code"] == "no-such-path"
    assert box.json("check", "m.py", code=3)["error"]["code"] == "nothing-to-check"
    box.root /= "d"
    assert [path for path, *_ in box.findings("b.md")] == ["a.md"]


def test_the_dialect_flag(box):
    box.write({"a.md": "## In / Out\n[x](#in-out)\n"})
    assert (len(box.findings()), box.findings("--dialect", "mkdocs")) == (1, [])


@pytest.mark.parametrize(
    ("args", "code"), [(["check"], 3), (["check", "--nope"], 2), (["chek"], 2), (["explain", "x"], 2)]
)
def test_errors_are_json_on_request_and_text_otherwise(box, args, code):
    assert box.json(*args, code=code)["error"]["fix"]
    result = box.run(*args)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (code, "", 2)


def test_a_fault_of_ours_shows_no_traceback_without_debug(box, monkeypatch):
    monkeypatch.setattr(run, "check", lambda *_: 1 / 0)
    result = box.run("check")
    assert (result.exit_code, "ZeroDivisionError" in result.stderr, "Traceback" in result.output) == (3, True, False)
    assert isinstance(box.run("check", "--debug").exception, ZeroDivisionError)


def test_a_long_run_shows_progress_on_a_terminal_only(box):
    # Progress is told after each batch, so there must be more documents than one holds.
    box.write({f"{number}.md": f"# Page {number}\n" for number in range(40)})
    impatient = f"import {progress.__name__} as p, sayso.cli; p._PATIENCE = 0; sayso.cli.run()"
    command = [sys.executable, "-c", impatient, "-C", box.root, "check"]
    screen, terminal = pty.openpty()
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}, check=True)
    os.close(terminal)
    assert b"Reading documents" in os.read(screen, 10_000)
    assert subprocess.run([*command, "--dialect", "mkdocs"], capture_output=True).stderr == b""


def test_introspect_and_explain(box):
    [check] = [entry for entry in box.json("introspect")["commands"] if entry["name"] == "check"]
    assert ["--strict"] in [parameter["flags"] for parameter in check["parameters"]]
    assert list(check["exit_codes"]) == ["0", "1", "2", "3"]
    assert "==> README.md <==" in box.run("explain", "link/wrong-case").output
    assert len(box.json("explain")["rules"]) == len(box.run("explain").output.splitlines())


def test_the_unjudged_links_are_listed_on_request(box):
    box.write({"a.md": "# A\n\n[x]({{ url }}) [y](https://example.org)\n", "b.md": "# B\n\n[z]({{ other }})\n"})
    assert box.json("check")["unjudged"] == []
    link = {"path": "a.md", "line": 3, "column": 1, "target": "{{ url }}", "reason": "template-expression"}
    assert box.json("check", "--unjudged", "a.md")["unjudged"] == [link]
    assert "b.md:3:1: template-expression: {{ other }}\n" in box.run("check", "--unjudged").output
