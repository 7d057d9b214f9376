"""A change of 40 files on 10,000 commits, beside its allowance: python -m tests.benchmarks.risk."""

import subprocess
from statistics import median

from tests.benchmarks.speed import BIN, repository, seconds

COMMITS, FILES = 10_000, 1000


def source(number, version):
    return "".join(f"def step_{number}_{step}(value, limit=3):\n    return value + {version}\n\n" for step in range(20))


def main():
    with repository() as box:
        stream = []
        for commit in range(COMMITS):
            number, subject = commit * 7 % FILES, "Fix it" if commit % 5 else "Add it"
            content = source(number, commit)
            stream.append(f"commit refs/heads/main\ncommitter T <t> {commit + 1} +0000\ndata 6\n{subject}\n")
            stream.append(f"M 100644 inline src/p{number // 50}/m{number}.py\ndata {len(content)}\n{content}\n")
        box.git("init")
        subprocess.run(["git", "fast-import", "--quiet"], cwd=box.root, input="".join(stream).encode(), check=True)
        box.write({"$": "git gc --quiet && git reset --hard && git switch -c topic"})
        changed = {f"src/p{number // 50}/m{number}.py": source(number, -1) for number in range(0, FILES, 25)}
        box.commit(changed)
        commands = {
            "risk": [BIN / "sayso", "risk", "--base", "main", "--json"],
            "start": [BIN / "sayso", "--version"],
            "the log of those files": ["git", "log", "--name-only", "--format=%s", "main", "--", *changed],
            "the log of 1,000 commits": ["git", "log", "--name-only", "--format=%s", "-1000", "main"],
        }
        rounds = [[seconds(command, box.root) for command in commands.values()] for _ in range(9)]
        ours, start, *logs = map(median, zip(*rounds, strict=True))
        for name, log in zip([*commands][2:], logs, strict=True):
            print(f"risk {ours:.3f} s; start {start:.3f} s, {name} {log:.3f} s: {ours / (2 * log + start):.2f} x")


if __name__ == "__main__":
    main()
