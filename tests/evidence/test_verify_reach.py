"""A result goes stale with everything that the check reaches, and with nothing else."""

import subprocess

import pytest

from tests.support.sandbox import Sandbox

FILES = {
    ".gitignore": "*.log\nbuild/\n",
    "src/a.py": "a\n",
    "shared/b.py": "b\n",
    "shared/notes.txt": "n\n",
    "tools/run tests.sh": "true\n",
    "tools/test.sh": "true\n",
    "Makefile": "test:\n\ttrue\n",
    "other.txt": "o\n",
}
SRC = 'run = "true", paths = ["src/**"]'
PYTHON = 'run = "true", paths = ["src/**/*.py"]'
ALL = 'run = "true"'
OUTSIDE = "mkdir ../out; echo c >../out/c.py"
SUBMODULE = "git submodule -q add ../lib src/lib"
NESTED = "git clone -q ../lib src/lib"
FILTER = "git config filter.cut.clean 'head -n 1'; echo '*.py filter=cut' >.gitattributes"
OLD_TIME = "touch -t 202001010000 src/a.py"


def shell(box, script):
    subprocess.run(["sh", "-ec", script], cwd=box.root, check=True)


def status_after(box, check, set_up, edit):
    Sandbox(box.root.with_name("lib")).commit({"c.py": "c\n", "c.txt": "c\n"})
    box.commit(FILES | {"sayso.toml": f"[checks]\nt = {{ {check} }}\n"})
    shell(box, f"export GIT_ALLOW_PROTOCOL=file; {set_up or 'true'}")
    box.json("verify", code=0)
    shell(box, edit)
    return box.json("verify", "--status")["checks"][0]["status"]


@pytest.mark.parametrize(
    ("check", "set_up", "edit"),
    [
        (SRC, "ln -s ../shared/b.py src/b.py", "echo x >shared/b.py"),
        (SRC, "ln -s ../shared src/shared", "echo x >shared/new.py"),
        (SRC, "ln -s ../other.txt shared/o; ln -s ../shared src/shared", "echo x >other.txt"),
        (SRC, "ln -s ../shared/later.py src/b.py", "echo x >shared/later.py"),
        (SRC, "ln -s .. src/top; ln -s self src/self", "echo x >other.txt"),
        (SRC, "echo a >a.log; ln -s ../a.log src/a", "echo x >a.log"),
        (PYTHON, "ln -s ../shared src/shared", "echo x >shared/b.py"),
        ('run = "true", paths = ["link/*.py"]', "ln -s shared link", "echo x >shared/b.py"),
        (SRC, f"{OUTSIDE}; ln -s ../../out src/out", "echo x >../out/c.py"),
        (ALL, f"{OUTSIDE}; ln -s ../out/c.py c.py", "echo x >../out/c.py"),
        (ALL, f"{OUTSIDE}; ln -s ../out out; git add .; git commit -qm a", "echo x >../out/new.py"),
        (ALL, "ln -s ../later.py c.py; git add .; git commit -qm a", "echo x >../later.py"),
        (SRC, SUBMODULE, "echo x >src/lib/c.py"),
        (PYTHON, SUBMODULE, "echo x >src/lib/c.py"),
        ('run = "true", paths = ["src/lib/c.py"]', SUBMODULE, "echo x >src/lib/c.py"),
        (SRC, f"{SUBMODULE}; ln -s ../../other.txt src/lib/o", "echo x >other.txt"),
        ('run = "true", paths = ["shared/**"]', f"{SUBMODULE}; ln -s ../src/lib/c.py shared/c", "echo x >src/lib/c.py"),
        (SRC, NESTED, "echo x >src/lib/c.py"),
        (ALL, NESTED, "echo x >src/lib/c.py"),
        (ALL, "", NESTED),
        (SRC, "", "chmod +x src/a.py"),
        (SRC, "git update-index --assume-unchanged src/a.py", "echo x >src/a.py"),
        (SRC, "git update-index --skip-worktree src/a.py", "echo x >src/a.py"),
        (SRC, f"{OLD_TIME}; git add .", f"echo x >src/a.py; {OLD_TIME}"),
        (SRC, FILTER, "echo x >>src/a.py"),
        (ALL, FILTER, "echo x >>src/a.py"),
        ('run = "sh tools/test.sh", paths = ["src/**", "!tools"]', "", "echo false >tools/test.sh"),
        ('run = "sh \'tools/run tests.sh\'", paths = ["src/**"]', "", "echo false >'tools/run tests.sh'"),
        ('run = "cd tools && sh test.sh", paths = ["src/**"]', "", "echo false >tools/test.sh"),
        ('run = "echo make test", paths = ["src/**"]', "", "echo >Makefile"),
        (f'{SRC}, cwd = "shared"', "", "echo x >shared/b.py"),
    ],
)
def test_an_edit_within_reach_makes_it_stale(box, check, set_up, edit):
    assert status_after(box, check, set_up, edit) == "stale"


@pytest.mark.parametrize(
    ("check", "set_up", "edit"),
    [
        (SRC, "ln -s ../shared/b.py src/b.py", "echo x >shared/notes.txt; git add .; git commit -qm a"),
        (PYTHON, "ln -s ../shared src/shared", "echo x >shared/notes.txt"),
        ('run = "true", paths = ["src/**", "!*.txt"]', "ln -s ../shared src/shared", "echo x >shared/notes.txt"),
        (SRC, "ln -s ../other.txt shared/o", "echo x >other.txt"),
        (PYTHON, SUBMODULE, "echo x >src/lib/c.txt"),
        (ALL, SUBMODULE, "git commit -qm a"),
        (ALL, NESTED, "echo x >src/lib/.git/info/exclude; echo x >src/lib/x"),
        (ALL, "git worktree add -q inner", "echo x >inner/other.txt"),
        (ALL, f"{OUTSIDE}; ln -s ../out out", "touch ../out/c.py; mkdir out/__pycache__; echo >out/__pycache__/c"),
        (ALL, f"{OUTSIDE}; ln -s ../out node_modules", "echo x >../out/c.py"),
        (ALL, "mkdir build; ln -s build site", "echo x >build/a"),
        ('run = "echo $$ >a.log"', "ln -s a.log latest", "true"),
        ('run = "ls . shared", paths = ["src/**"]', "", "echo x >shared/b.py"),
        (SRC, FILTER, "touch src/a.py"),
    ],
)
def test_any_other_edit_does_not(box, check, set_up, edit):
    assert status_after(box, check, set_up, edit) == "passed"
