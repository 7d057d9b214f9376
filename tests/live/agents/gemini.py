"""Gemini CLI."""

from tests.live.agents.agent import Agent
from tests.live.machine import PROJECT
from tests.live.wires import Call


class Gemini(Agent):
    name = "gemini"
    key_variable = "GEMINI_API_KEY"
    model_option = "--model gemini-2.5-pro"

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        self.machine.write(".gemini/settings.json", settings)
        if self.is_trusted:
            self.machine.write(".gemini/trustedFolders.json", {str(PROJECT): "TRUST_FOLDER"})
        return {"GOOGLE_GEMINI_BASE_URL": self.url, self.key_variable: self.key}

    def command(self):
        return ["gemini", "--model", "gemini-2.5-pro", "--approval-mode", "yolo"]

    def run(self, line):
        return [Call("run_shell_command", {"command": line})]

    def edit(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Replace the line."}
        return [Call("replace", {"file_path": str(PROJECT / path)} | change)]

    def call(self, tool, arguments):
        return [Call(f"mcp_sayso_{tool}", arguments)]
