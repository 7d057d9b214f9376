"""The entries that make each agent start the MCP server and call the hook."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sayso.agents.vendors.table import AGENTS
from sayso.project.installed import Addition

CODEX_FILE = ".codex/config.toml"
CODEX_SERVER = '# sayso:begin (format 1)\n[mcp_servers.sayso]\ncommand = "sayso"\nargs = ["mcp"]\n# sayso:end'
VERSION = Addition(["version"], 1)
START = {"command": "sayso", "args": ["mcp"]}
_STDIO = {"type": "stdio", **START}
_SECONDS = 30

Settings = Callable[[str], dict[str, Any] | None]  # what a JSON file holds, if it exists
Placed = Iterator[tuple[str, Addition]]


def server(agent: str, settings: Settings) -> Placed:
    """Codex keeps its own in TOML."""
    if agent in ("claude", "copilot"):
        yield ".mcp.json", Addition(["mcpServers", "sayso"], _STDIO)
    if agent == "copilot":
        yield ".vscode/mcp.json", Addition(["servers", "sayso"], _STDIO)
    elif agent == "cursor":  # it does not say where it starts a server
        yield (
            ".cursor/mcp.json",
            Addition(["mcpServers", "sayso"], _STDIO | {"args": ["-C", "${workspaceFolder}", "mcp"]}),
        )
    elif agent == "gemini":
        yield ".gemini/settings.json", Addition(["mcpServers", "sayso"], START)
    elif agent == "opencode":
        path = "opencode.json" if settings("opencode.jsonc") is None else "opencode.jsonc"
        is_v2 = isinstance(servers := (settings(path) or {}).get("mcp"), dict) and "servers" in servers
        yield path, Addition(["mcp", *["servers"] * is_v2, "sayso"], {"type": "local", "command": ["sayso", "mcp"]})


def codex_server(toml: dict[str, Any]) -> Any:
    servers = toml.get("mcp_servers")
    return servers.get("sayso") if isinstance(servers, dict) else None


def gemini_context(settings: Settings) -> Any:
    context = (settings(".gemini/settings.json") or {}).get("context")
    return context.get("fileName") if isinstance(context, dict) else None


def hooks(agent: str) -> Placed:
    """OpenCode has a plugin instead."""
    path, command = AGENTS[agent].hooks, f"sayso hook {agent}"
    events: dict[str, Any] = {}
    if agent in ("claude", "codex"):
        events = _grouped(("UserPromptSubmit", "PreToolUse", "Stop"), "Bash|Edit|Write|MultiEdit", command, _SECONDS)
    elif agent == "gemini":
        events = _grouped(
            ("BeforeAgent", "BeforeTool", "AfterAgent"),
            "run_shell_command|write_file|replace",
            command,
            _SECONDS * 1000,
        )
    elif agent == "cursor":
        plain = {"command": command, "timeout": _SECONDS}
        events = dict.fromkeys(("beforeSubmitPrompt", "beforeShellExecution", "stop"), plain)
        events["preToolUse"] = plain | {"matcher": "Write|Delete"}
    elif agent == "copilot":  # it denies the tool on any failure, a missing command included
        safe = {
            "type": "command",
            "bash": f"{command} || true",
            "powershell": f"{command}; exit 0",
            "timeoutSec": _SECONDS,
        }
        events = dict.fromkeys(("userPromptTransformed", "preToolUse", "agentStop"), safe)
    if agent in ("cursor", "copilot"):
        yield path, VERSION
    yield from ((path, Addition(["hooks", event], entry, is_item=True)) for event, entry in events.items())


def opencode_plugin() -> bytes:
    return Path(__file__).with_name("opencode.js").read_bytes()


def _grouped(events: tuple[str, str, str], tools: str, command: str, timeout: int) -> dict[str, Any]:
    group = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
    return dict(zip(events, (group, {"matcher": tools} | group, group), strict=True))
