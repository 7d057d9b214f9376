"""The MCP server and the hooks on 1,000 pages, beside `sayso route`: python -m tests.benchmarks.agents."""

import json
import os
import subprocess
import time
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from tests.benchmarks.corpus import lay
from tests.benchmarks.speed import BIN, repository

RUNS = 15


def main():
    with repository() as box:
        lay(box.root / "kb", 1000)
        page = min(box.commit().root.rglob("*.md"))
        task = " ".join(page.read_text(encoding="utf-8").split()[40:47])
        tool = {"hook_event_name": "PreToolUse"}
        events = {
            "hook, prompt": {"hook_event_name": "UserPromptSubmit", "prompt": task},
            "hook, command": tool | {"tool_name": "Bash", "tool_input": {"command": "git status | head"}},
            "hook, edit": tool | {"tool_name": "Edit", "tool_input": {"file_path": str(page)}},
            "hook, stop": {"hook_event_name": "Stop"},
        }

        def seconds(*args, event=None):
            start = time.perf_counter()
            subprocess.run(
                [BIN / "sayso", *args],
                cwd=box.root,
                input=json.dumps(event),
                capture_output=True,
                text=True,
                check=True,
            )
            return time.perf_counter() - start

        async def measure():
            async with Client(
                StdioServerParameters(command=str(BIN / "sayso"), args=["mcp"], cwd=box.root, env=dict(os.environ))
            ) as client:
                for _ in range(RUNS):
                    route = seconds("route", "--json", "--", task)
                    start = time.perf_counter()
                    assert not (await client.call_tool("route", {"task": task})).is_error
                    served = time.perf_counter() - start
                    rounds.append(
                        [route, served, *(seconds("hook", "claude", event=event) for event in events.values())]
                    )

        rounds = []
        anyio.run(measure)
        times = [median(column) for column in zip(*rounds, strict=True)]
        for name, taken in zip(("route", "route over MCP", *events), times, strict=True):
            print(f"{name:28}{taken:7.3f} s {taken / times[0]:6.2f} x route")


if __name__ == "__main__":
    main()
