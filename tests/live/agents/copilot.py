"""Copilot CLI."""

from tests.live.agents.agent import Agent
from tests.live.machine import PROJECT
from tests.live.wires import Call


class Copilot(Agent):
    name = "copilot"
    key_variable = "COPILOT_PROVIDER_API_KEY"

    def set_up(self):
        if self.is_trusted:
            self.machine.write(".copilot/config.json", {"trustedFolders": [str(PROJECT)]})
        return {
            "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1",
            self.key_variable: self.key,
            "COPILOT_MODEL": "gpt-4.1",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "XDG_CACHE_HOME": "/tmp/cache",  # it unpacks 235 MB, which the test need not keep
        }

    def command(self):
        return ["copilot", "--allow-all"]

    def run(self, line):
        return [Call("bash", {"command": line, "description": "A step of the task"})]

    def edit(self, path, old, new):
        return [Call("edit", {"path": str(PROJECT / path), "old_str": old, "new_str": new})]

    def call(self, tool, arguments):
        return [Call(f"sayso-{tool}", arguments)]
