"""Claude Code."""

from tests.live.agents.agent import Agent
from tests.live.machine import PROJECT
from tests.live.wires import Call


class Claude(Agent):
    name = "claude"
    key_variable = "ANTHROPIC_API_KEY"
    model_option = "--model sonnet"

    def set_up(self):
        return {
            "ANTHROPIC_BASE_URL": self.url,
            self.key_variable: self.key,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "MCP_TIMEOUT": "120000",  # milliseconds, for a loaded machine
        }

    def command(self):
        return ["claude", "--model", "sonnet", "--permission-mode", "bypassPermissions"]

    def run(self, line):
        return [Call("Bash", {"command": line})]

    def edit(self, path, old, new):
        file = {"file_path": str(PROJECT / path)}
        return [Call("Read", file), Call("Edit", file | {"old_string": old, "new_string": new})]

    def call(self, tool, arguments, server="sayso"):
        """It starts without waiting for a server, and shows a tool only once the model has searched for it."""
        name = f"mcp__{server}__{tool}"
        search = Call(
            "ToolSearch", {"query": f"select:mcp__{server}__route,{name}"}, until="Find the current documents"
        )
        return [search, Call(name, arguments)]
