"""Sites built by MkDocs itself."""

import subprocess
import sys

from tests.support.documents import BASE, page

SITE = "site_name: Notes\ndocs_dir: kb\ntheme: {name: material}\nplugins: [search, sayso]\n"
ATTACK = "<img src=x onerror=alert(1)>"


def build(box, files=(), *, succeeds=True):
    box.write(BASE | {"mkdocs.yml": SITE, "kb/index.md": page("Home", role="reference")} | dict(files))
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, cwd=box.root, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stderr


def article(box, name):
    return box.read(f"site/{name}/index.html").partition("<article")[2].partition("</article>")[0]
