"""Codex. Its models have a single tool, `exec`, whose JavaScript calls all others."""

import json

import tomlkit

from tests.live.agents.agent import Agent, patch
from tests.live.machine import PROJECT
from tests.live.wires import Call

_CONFIG = ".codex/config.toml"
# The server leaves when its input ends, so that stays open until the answer is here.
_ASK_APP_SERVER = """
coproc codex app-server
echo "$REQUESTS" >&"${COPROC[1]}"
grep --max-count 1 '"listing"' <&"${COPROC[0]}"
"""


class Codex(Agent):
    name = "codex"
    key_variable = "SCRIPTED_KEY"

    def set_up(self):
        provider = {"name": "scripted", "base_url": f"{self.url}/v1", "env_key": self.key_variable}
        settings = {
            "model": "gpt-6.2-sol",
            "model_provider": "scripted",
            "check_for_update_on_startup": False,
            "model_providers": {"scripted": provider},
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"plugins": False},
            # Trust in the project is not yet trust in its hooks.
            "projects": {str(PROJECT): {"trust_level": "trusted"}},
        }
        self.machine.write(_CONFIG, tomlkit.dumps(settings))
        if self.is_trusted:
            approvals = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self._hooks()}
            self.machine.write(_CONFIG, tomlkit.dumps(settings | {"hooks": {"state": approvals}}))
        return {self.key_variable: self.key}

    def _hooks(self):
        """Ask Codex for the hooks that it would show in /hooks, which needs a terminal."""
        requests = [
            {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": "listing", "method": "hooks/list", "params": {"cwds": [str(PROJECT)]}},
        ]
        lines = "\n".join(map(json.dumps, requests))
        answer = self.machine.shell(_ASK_APP_SERVER, {"REQUESTS": lines})
        return json.loads(answer)["result"]["data"][0]["hooks"]

    def command(self):
        return ["codex", "exec", "--dangerously-bypass-approvals-and-sandbox"]

    def prompt(self, text):
        return [text]

    def run(self, line):
        return [_through_exec("exec_command", {"cmd": line})]

    def edit(self, path, old, new):
        return [_through_exec("apply_patch", patch(path, old, new))]

    def call(self, tool, arguments):
        """It starts without waiting for a server."""
        listing = 'text(ALL_TOOLS.filter(({name}) => name.startsWith("mcp__")))'
        search = Call("exec", listing, until="Find the current documents")
        return [search, _through_exec(f"mcp__sayso__{tool}", arguments)]


def _through_exec(tool, arguments):
    # By default, `exec` gives up waiting after a few seconds, and the next call would overtake this one.
    patience = '// @exec: {"yield_time_ms": 300000}'
    return Call("exec", f"{patience}\ntext(await tools.{tool}({json.dumps(arguments)}))")
