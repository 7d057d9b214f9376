"""The team's line, with ten members and full windows, beside a fetch and a route: python -m tests.benchmarks.team."""

import json
import os
import subprocess
import time
from statistics import median

from sayso.agents.team import talking
from sayso.agents.team.messages import LONGEST_TEXT, MOST_PATHS, WINDOW, Kind
from sayso.git.repository import Repository
from tests.benchmarks.corpus import lay
from tests.benchmarks.speed import BIN, repository, task_from
from tests.support.partners import clone_of, git_server, join

MEMBERS = 10
RUNS = 21
# The hook routes no empty prompt, so that leaves the line alone.
CASES = [
    ("the line, nothing to fetch", "", False),
    ("the line, a new post", "", True),
    ("the line and routing, nothing to fetch", "{task}", False),
    ("the line and routing, a new post", "{task}", True),
]


def post(member):
    talking.post(Repository(member.root), Kind.PLAN, os.urandom(LONGEST_TEXT // 2).hex())


def seconds(command, folder, stdin=""):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def main():
    with repository() as box, git_server(box.root.parent) as url:
        os.environ["SAYSO_STATE_DIR"] = str(box.root.parent / "state")
        box.commit({"README.md": "# Shop\n"}).git("clone", "--bare", ".", "../remote.git")
        box.git("remote", "add", "origin", f"{url}/remote.git")
        secret = box.json("team invite")["secret"]
        partners = [join(clone_of(box, f"member{number}"), f"member{number}", secret) for number in range(MEMBERS - 1)]
        for member in [join(box, "reader", secret), *partners]:
            member.write({f"src/{member.root.name}/part/module_{number}.py": "#\n" for number in range(MOST_PATHS)})
            for _ in range(WINDOW):
                post(member)
        lay(box.root / "kb", 1000)
        task = task_from(min(box.commit().root.glob("kb/**/*.md")))
        plain = clone_of(box, "plain")
        fetch = ["git", "fetch", "origin", "+refs/sayso/*:refs/sayso/*"]

        for name, prompt, has_news in CASES:
            event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt.format(task=task)})
            rounds = []
            for _ in range(RUNS):
                if has_news:
                    post(partners[0])
                route_time, _ = seconds([BIN / "sayso", "route", task], box.root)
                fetch_time, _ = seconds(fetch, plain.root)
                hook_time, answer = seconds([BIN / "sayso", "hook", "claude"], box.root, event)
                assert "Team: member0, plan" in answer, answer
                rounds.append((hook_time, fetch_time, route_time))
            hook_time, fetch_time, route_time = map(median, zip(*rounds, strict=True))
            ratio = hook_time / (fetch_time + route_time)
            print(f"{name:44}{hook_time:.3f} s; git fetch {fetch_time:.3f} s, route {route_time:.3f} s: {ratio:.2f} x")


if __name__ == "__main__":
    main()
