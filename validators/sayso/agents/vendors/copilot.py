"""GitHub Copilot, as a CLI and in VS Code. It also loads Claude Code's skills, and runs Claude Code's hooks."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    HOOK_SECONDS,
    SHARED_SKILLS,
    STDIO_SERVER,
    Agent,
    Entry,
    ProjectFiles,
    home_folder,
    hook_entry,
    version_entry,
)
from sayso.agents.vendors.concerns import Concern, Surroundings, beyond_plain_json, real_folder, turned_off
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply, first_text
from sayso.agents.vendors.headless import Headless, only, users_variables
from sayso.agents.vendors.hook_calls import USER_FLAG, never_failing
from sayso.base.files import TextFile

_CLI_VARIABLE = "COPILOT_CLI"


class Copilot(Agent):
    name = "copilot"
    title = "Copilot"
    signs = (".github/copilot-instructions.md", ".github/instructions", ".github/skills", ".github/hooks")
    settings = (".github/hooks", ".github/copilot", ".github/agents", ".github/mcp.json", ".vscode")
    skill_folders = (SHARED_SKILLS, ".github/skills", claude.SKILLS)
    hooks_file = ".github/hooks/sayso.json"
    other_hook_files = (claude.SETTINGS, claude.LOCAL_SETTINGS)
    answers_once = True
    blocked_by_failure = ("preToolUse",)
    moments: ClassVar = {"userPromptTransformed": Moment.PROMPT, "preToolUse": Moment.TOOL, "agentStop": Moment.STOP}
    telltale_keys: ClassVar = {
        "toolName": Moment.TOOL,
        "stopReason": Moment.STOP,
        "transformedPrompt": Moment.PROMPT,
        "prompt": Moment.PROMPT,
    }
    shell_tool = "bash"
    can_ask = True
    caveat = "Only its CLI was examined. Sayso cannot tell whether VS Code trusts this folder."

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        return [claude.SERVER_ENTRY, Entry(path=".vscode/mcp.json", at=["servers", "sayso"], value=STDIO_SERVER)]

    def hook_entries(self) -> list[Entry]:
        return self._entries_calling(self.hook_command)

    def user_hooks_file(self) -> Path:
        return _home() / "hooks/sayso.json"

    def user_hook_entries(self) -> list[Entry]:
        # Copilot runs both this hook and the project's, so the hook must know which of them it is.
        return self._entries_calling(f"{self.hook_command} {USER_FLAG}")

    def _entries_calling(self, command: str) -> list[Entry]:
        entries = [version_entry(self.hooks_file)]
        for event, moment in self.moments.items():
            hook = {"type": "command", **_lines_by_shell(command, moment), "timeoutSec": HOOK_SECONDS}
            entries.append(hook_entry(self.hooks_file, event, hook))
        return entries

    def rejected_syntax(self, file: TextFile) -> str | None:
        return beyond_plain_json(file)

    def distrust(self, surroundings: Surroundings, *, has_user_hooks: bool) -> Concern | None:
        if _is_trusted(surroundings):
            return None
        fix = "Start `copilot` here, and trust the folder for future sessions. `--allow-all` gives no trust."
        if has_user_hooks:
            return Concern("Its CLI skips the server until you trust this folder.", fix=fix, state="note")
        return Concern("Its CLI skips the hooks and the server until you trust this folder.", fix=fix, state="warning")

    def hook_obstacles(self, surroundings: Surroundings) -> Iterator[Concern]:
        top = surroundings.top
        names = (self.hooks_file, ".github/copilot/settings.json", ".github/copilot/settings.local.json")
        files = [top / name for name in (*names, *self.other_hook_files)]
        for file in (*files, _home() / "settings.json", _home() / "config.json"):
            if surroundings.read(file).get("disableAllHooks"):
                yield turned_off("disableAllHooks", file)
        if surroundings.root != top and not any(file.is_file() for file in (files[0], self.user_hooks_file())):
            message = "Its CLI reads hooks only at the top of the repository, and this project lies below."
            yield Concern(message, fix="Run `sayso install --user --agent copilot`.", state="warning")

    def has_sent(self, payload: Payload) -> bool:
        # The variable alone is no proof: a Claude Code that Copilot has started inherits it.
        if "permission_mode" in payload:
            return False
        return "timestamp" in payload or _CLI_VARIABLE in os.environ

    def earlier_hook_files(self, root: Path, top: Path, *, is_borrowed: bool) -> list[Path]:
        files = [top / self.hooks_file] if is_borrowed else []
        if _CLI_VARIABLE in os.environ:
            files.append(self.user_hooks_file())
        return files

    def headless(self, surroundings: Surroundings) -> Headless:
        model_variables = ("COPILOT_MODEL", "COPILOT_PROVIDER_BASE_URL", "COPILOT_PROVIDER_TYPE", "COPILOT_OFFLINE")
        return Headless(
            command=["copilot", "--output-format=json", "--allow-all"],
            resume="--resume",
            session_key="sessionId",
            variables={**users_variables(*model_variables), "COPILOT_AUTO_UPDATE": "false"},
            usual_key="COPILOT_PROVIDER_API_KEY",
            usual_url="URL_OF_YOUR_PROVIDER",
            files={
                ".copilot/config.json": {"trustedFolders": [str(surroundings.top)]},
                ".copilot/settings.json": only(surroundings.read(_home() / "settings.json"), "model"),
            },
        )

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        if event.moment is Moment.PROMPT:
            return _added_to_prompt(payload, event, reply)
        if not reply.text:
            return None
        if event.moment is Moment.STOP:
            return _for_cli_and_editor(event, claude.stop_decision(reply))
        return _for_cli_and_editor(event, claude.tool_decision(event, reply))


def _home() -> Path:
    return home_folder("COPILOT_HOME", ".copilot")


def _lines_by_shell(command: str, moment: Moment) -> dict[str, str]:
    """Return the hook's command lines. Copilot refuses a tool on any failure, a missing command included."""
    if moment is not Moment.PROMPT:
        return {"bash": f"{command} || true", "powershell": never_failing(command)}
    # On a prompt, exit 2 shows the user why an installed Sayso failed, and stops nothing.
    return {
        "bash": f"command -v sayso >/dev/null || exit 0; {command} || exit 2",
        "powershell": f"if (Get-Command sayso -ErrorAction Ignore) {{ {command}; if (-not $?) {{ exit 2 }} }}; exit 0",
    }


def _is_trusted(surroundings: Surroundings) -> bool:
    if os.environ.get("COPILOT_ALLOW_ALL") == "true":
        return True
    config = surroundings.read(_home() / "config.json")
    listed = config.get("trustedFolders", config.get("trusted_folders"))
    if not isinstance(listed, list):
        return False
    trusted = {real_folder(str(folder)) for folder in listed}
    return any(trusted & {folder, *folder.parents} for folder in (surroundings.root, surroundings.main_top))


def _added_to_prompt(payload: Payload, event: Event, reply: Reply) -> Answer | None:
    """Return the context for a prompt. Copilot shows the user no message of a hook's, so the model passes it on."""
    lines = [reply.text] if reply.text else []
    if reply.warning:
        lines.append(f"Tell the user of this fault. {reply.warning}")
    text = "\n".join(lines)
    if not text:
        return None
    prompt = first_text(payload, "transformedPrompt")
    if prompt:
        return {"modifiedTransformedPrompt": f"{prompt}\n\n{text}"}
    return _for_cli_and_editor(event, {"additionalContext": text})


def _for_cli_and_editor(event: Event, decision: Answer) -> Answer:
    """Repeat the decision one level down, where VS Code looks. The CLI names only events of Claude Code's hooks."""
    if not event.name:
        return decision
    return {**decision, "hookSpecificOutput": {"hookEventName": event.name, **decision}}
