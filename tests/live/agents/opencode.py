"""OpenCode."""

from tests.live.agents.agent import Agent, patch
from tests.live.machine import PROJECT
from tests.live.wires import Call


class OpenCode(Agent):
    name = "opencode"
    key_variable = "MODEL_KEY"
    model_option = "--model local/scripted"
    model_name = "scripted"

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": self.key},
            "models": {self.model_name: {}},
        }
        settings = {"provider": {"local": provider}, "enabled_providers": ["local"], "share": "disabled"}
        self.machine.write(".config/opencode/opencode.json", settings)
        return {
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",
        }

    def command(self):
        return ["opencode", "run", "--auto", "--model", f"local/{self.model_name}"]

    def prompt(self, text):
        return [text]

    def run(self, line):
        return [Call("bash", {"command": line, "description": "A step of the task"})]

    def edit(self, path, old, new):
        file = {"filePath": str(PROJECT / path)}
        return [Call("read", file), Call("edit", file | {"oldString": old, "newString": new})]

    def call(self, tool, arguments):
        return [Call(f"sayso_{tool}", arguments)]


class PatchingOpenCode(OpenCode):
    """With a model of OpenAI's, it edits by patches alone."""

    model_name = "gpt-5.5"

    def edit(self, path, old, new):
        return [Call("apply_patch", {"patchText": patch(path, old, new)})]
