"""Gemini CLI. It keeps all its settings in one file, and reads AGENTS.md only if that file says so."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    AGENTS_MD,
    HOOK_SECONDS,
    SERVER,
    SHARED_SKILLS,
    Agent,
    Entry,
    Installation,
    ProjectFiles,
    home_folder,
    setting,
)
from sayso.agents.vendors.concerns import Concern, Surroundings, real_folder, turned_off, turned_off_by_first
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply
from sayso.agents.vendors.headless import Headless, only, users_variables
from sayso.agents.vendors.hook_calls import calls_hook
from sayso.base.values import value_at

_SETTINGS = ".gemini/settings.json"
_CONTEXT_FILES = ["context", "fileName"]
_HOOK_MILLISECONDS = HOOK_SECONDS * 1000


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    signs = (".gemini", "GEMINI.md")
    settings = (".gemini",)
    skill_folders = (SHARED_SKILLS, ".gemini/skills")
    hooks_file = _SETTINGS
    moments: ClassVar = {"BeforeAgent": Moment.PROMPT, "BeforeTool": Moment.TOOL, "AfterAgent": Moment.STOP}
    shell_tool = "run_shell_command"
    looks_upwards = False
    blocked_by_failure = tuple(moments)  # it shows the user what a hook wrote to standard error, even on exit 0

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        return [Entry(path=_SETTINGS, at=["mcpServers", "sayso"], value=SERVER)]

    def hook_entries(self) -> list[Entry]:
        tools = "run_shell_command|write_file|replace"
        return claude.grouped_hook_entries(self, tools=tools, timeout=_HOOK_MILLISECONDS)

    def user_hooks_file(self) -> Path:
        return _home() / "settings.json"

    def instruction_entries(self, installation: Installation) -> list[Entry]:
        listed = setting(installation, _SETTINGS, *_CONTEXT_FILES)
        names = []
        # Naming any file there takes the place of the default, so that one is named too.
        if listed is None or installation.has_made(_SETTINGS, _CONTEXT_FILES):
            names.append("GEMINI.md")
        if listed is None or isinstance(listed, list):
            names.append(AGENTS_MD)
        elif listed != AGENTS_MD:
            installation.note(_SETTINGS, "Make `context.fileName` a list, with AGENTS.md in it.")
        return [Entry(path=_SETTINGS, at=_CONTEXT_FILES, value=name, is_item=True) for name in names]

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        if AGENTS_MD in str(setting(files, _SETTINGS, *_CONTEXT_FILES)):
            return None
        return Concern("It reads AGENTS.md only if `context.fileName` lists it.", fix=f"List it there, in {_SETTINGS}.")

    def distrust(self, surroundings: Surroundings, *, has_user_hooks: bool) -> Concern | None:
        if _is_trusted(surroundings):
            return None
        message = "It skips the hooks, the skills and the server until you trust this folder."
        fix = "Start `gemini` here, and trust the folder."
        if not has_user_hooks:
            message += " It does so with `--skip-trust` too."
            fix += " With `--skip-trust`, only the hooks of `sayso install --user --agent gemini` hold."
        return Concern(message, fix=fix, state="warning")

    def hook_obstacles(self, surroundings: Surroundings) -> Iterator[Concern]:
        files = (surroundings.root / _SETTINGS, self.user_hooks_file())
        yield from turned_off_by_first(surroundings, files, "hooksConfig.enabled", off=False)
        for file in files:
            if calls_hook(str(value_at(surroundings.read(file), ["hooksConfig", "disabled"]))):
                yield turned_off("hooksConfig.disabled", file)

    def headless(self, surroundings: Surroundings) -> Headless:
        settings = only(surroundings.read(self.user_hooks_file()), "model") | {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        return Headless(
            command=["gemini", "--output-format=stream-json", "--approval-mode=yolo"],
            resume="--resume",
            session_key="session_id",
            variables={
                **users_variables("GOOGLE_GEMINI_BASE_URL", "GEMINI_MODEL"),
                "GEMINI_CLI_TRUST_WORKSPACE": "true",
            },
            usual_key="GEMINI_API_KEY",
            usual_url="https://generativelanguage.googleapis.com",
            files={_SETTINGS: settings},
        )

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        fields: Answer
        if not reply.text:
            fields = {}
        elif event.moment is Moment.PROMPT:
            fields = {"hookSpecificOutput": {"additionalContext": reply.text}}
        else:
            fields = {"decision": "deny", "reason": reply.text}
        return claude.with_warning(fields, reply)


def _home() -> Path:
    return home_folder("GEMINI_CLI_HOME", "") / ".gemini"


def _is_trusted(surroundings: Surroundings) -> bool:
    by_variable = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if by_variable == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    asks_for_trust = value_at(surroundings.read(_home() / "settings.json"), ["security", "folderTrust", "enabled"])
    if by_variable == "true" or asks_for_trust is False:
        return True
    file = Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or _home() / "trustedFolders.json")
    rules = surroundings.read(file)
    # Of the rules that cover the folder, the longest decides.
    for written in sorted(rules, key=len, reverse=True):
        level = rules[written]
        folder = real_folder(os.path.dirname(written) if level == "TRUST_PARENT" else written)
        if folder and surroundings.root.is_relative_to(folder):
            return level in ("TRUST_FOLDER", "TRUST_PARENT")
    return False
