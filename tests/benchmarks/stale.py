"""What the stale rules add to a check of 20,000 commits: python -m tests.benchmarks.stale [CLONE].

The clone, if one is named, is copied first. Times are CPU seconds, git's included.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
from statistics import median

from tests.benchmarks.corpus import lay
from tests.benchmarks.speed import BIN, repository

COMMITS, FILES, PAGES, RUNS = 20_000, 2000, 200, 7
CHECK = [BIN / "sayso", "check", "--json"]
LOG = ["git", "log", "--name-status"]


def path_of(number, generation):
    return f"src/p{number // 40}/m{number}_{generation}.py"


def source(number, generation, version):
    steps = [f"def step_{number}_{generation}_{step}(value):\n    return value + {step}\n\n" for step in range(60)]
    return f"{''.join(steps)}VERSION = {version}\n"


def make_history(box):
    """Each commit edits three files. One in a hundred replaces a file, and one in a hundred adds a page."""
    chance = random.Random(0)
    generations = [0] * FILES
    stream = []

    def put(path, content):
        stream.append(f"M 100644 inline {path}\ndata {len(content)}\n{content}\n")

    for commit in range(COMMITS):
        stream.append(f"commit refs/heads/main\ncommitter T <t> {commit + 1} +0000\ndata 6\nChange\n")
        numbers = chance.sample(range(FILES), 3) if commit else range(FILES)
        if commit % 100 == 50:
            stream.append(f"D {path_of(numbers[0], generations[numbers[0]])}\n")
            generations[numbers[0]] += 1
        for number in numbers:
            put(path_of(number, generations[number]), source(number, generations[number], commit))
        if commit % 100 == 0:
            cited = [(number, generations[number]) for number in chance.sample(range(FILES), 5)]
            lines = [f"`step_{number}_{age}_1()` is in `{path_of(number, age)}`.\n" for number, age in cited]
            if commit % 1000 == 0:
                lines.append(f"Or write `example_{commit}()` in `app/example_{commit}.py`.\n")
            put(f"notes/n{commit}.md", "".join(lines))
    box.git("init")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=box.root, input="".join(stream).encode(), check=True)
    box.git("reset", "--hard")
    lay(box.root / "docs", PAGES)
    box.commit().git("repack", "-adf")  # as a server packs it


def cpu_seconds(command, root):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=root, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode in (0, 1), done.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(clone=None):
    with repository() as box:
        if clone:
            shutil.copytree(clone, box.root, symlinks=True, dirs_exist_ok=True)
        else:
            make_history(box)
        # A second copy has the rules switched off.
        plain = shutil.copytree(box.root, box.root.with_name("plain"), symlinks=True)
        (plain / "sayso.toml").write_text('[rules]\n"stale/*" = "off"\n')
        roots = (box.root, plain)

        def forget():
            shutil.rmtree(os.environ["SAYSO_CACHE_DIR"], ignore_errors=True)

        def commit():
            for root in roots:
                with (root / "new.py").open("a") as file:
                    file.write("ROWS = 1\n")
                subprocess.run("git add --force new.py && git commit -qm More", shell=True, cwd=root, check=True)
            box.settle()

        log = median(cpu_seconds(LOG, box.root) for _ in range(RUNS))
        print(f"git log --name-status {log:.2f} s")
        for name, before in [("first", forget), ("warm", box.settle), ("after a commit", commit)]:
            rounds = []
            for _ in range(RUNS):
                before()
                rounds.append([cpu_seconds(CHECK, root) for root in roots])
            ours, without = map(median, zip(*rounds, strict=True))
            added = ours - without
            print(f"{name:15}{ours:6.2f} s, without {without:5.2f} s: {added / without:+5.0%}, {added / log:.2f} x log")


if __name__ == "__main__":
    main(*sys.argv[1:])
