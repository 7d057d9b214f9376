"""OpenCode. It has no hooks, so our plugin, `opencode.js`, passes its events on in Claude Code's form."""

from pathlib import Path
from typing import Any, ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import SHARED_SKILLS, Agent, Entry, ProjectFiles, home_folder, setting
from sayso.agents.vendors.concerns import Surroundings
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply
from sayso.agents.vendors.headless import Headless, only
from sayso.base.values import table_at


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    signs = (".opencode", "opencode.json", "opencode.jsonc")
    settings = signs
    needed_files = ("opencode.json", "opencode.jsonc", ".opencode/.gitignore")
    skill_folders = (SHARED_SKILLS, ".opencode/skills", claude.SKILLS)
    hooks_file = ".opencode/plugins/sayso.js"
    moments: ClassVar = {"UserPromptSubmit": Moment.PROMPT, "PreToolUse": Moment.TOOL}
    caveat = "The hook is a V1 plugin. It does not run in V2, or with `--pure`."

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        path = "opencode.jsonc"
        if files.settings(path) is None:
            path = "opencode.json"
        section = setting(files, path, "mcp")
        is_v2 = isinstance(section, dict) and "servers" in section
        at = ["mcp", "servers", "sayso"] if is_v2 else ["mcp", "sayso"]
        return [Entry(path=path, at=at, value={"type": "local", "command": ["sayso", "mcp"]})]

    def hook_plugin(self) -> bytes:
        return Path(__file__).with_name("opencode.js").read_bytes()

    def headless(self, surroundings: Surroundings) -> Headless:
        folder = home_folder("XDG_CONFIG_HOME", ".config") / "opencode"
        users = surroundings.read(folder / "opencode.json") | surroundings.read(folder / "opencode.jsonc")
        providers = table_at(users, "provider")
        settings = only(users, "model", "small_model", "enabled_providers") | {
            "provider": {name: _without_secrets(table_at(providers, name)) for name in providers},
            "share": "disabled",
        }
        downloads = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return Headless(
            command=["opencode", "run", "--format=json", "--auto"],
            resume="--session",
            session_key="sessionID",
            variables={f"OPENCODE_DISABLE_{name}": "1" for name in downloads},
            usual_key="ANTHROPIC_API_KEY",
            usual_url="https://api.anthropic.com",
            files={".config/opencode/opencode.json": settings},
        )

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        return claude.answer(event, reply)


def _without_secrets(provider: dict[str, Any]) -> dict[str, Any]:
    """Return a provider's settings. Its key stays only if it is the name of a variable."""
    users_options = table_at(provider, "options")
    options = only(users_options, "baseURL")
    if str(users_options.get("apiKey")).startswith("{env:"):
        options["apiKey"] = users_options["apiKey"]
    return only(provider, "npm", "name", "models") | {"options": options}
