"""Claude Code. Several other agents have taken over the form of its hooks and of their answers."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from sayso.agents.vendors.agent import (
    AGENTS_MD,
    HOOK_SECONDS,
    STDIO_SERVER,
    Agent,
    Entry,
    ImportLine,
    Installation,
    ProjectFiles,
    home_folder,
    hook_entry,
)
from sayso.agents.vendors.concerns import Concern, Surroundings, beyond_plain_json, turned_off_by_first
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply
from sayso.agents.vendors.headless import Headless, only, users_variables
from sayso.base.files import TextFile
from sayso.base.paths import parent, relative
from sayso.base.values import table_at

SKILLS = ".claude/skills"
SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
SERVER_ENTRY = Entry(path=".mcp.json", at=["mcpServers", "sayso"], value=STDIO_SERVER)

# With any of these in the project or above it, Claude Code does not read AGENTS.md by itself.
_TEAM_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
_HIDING_FILES = (*_TEAM_FILES, "CLAUDE.local.md")
_ADVISED_LINES = 200

# Copilot and Cursor run these hooks too, in sh or in PowerShell. Copilot refuses a tool whose hook fails,
# and Cursor one whose hook succeeds without printing JSON. So in sh, only Cursor gets the exit code.
# PowerShell reads that expression as 0, and runs the trap, wherever it stands, if the command is missing.
_SAFE_ENDING = "; exit $((${CURSOR_PROJECT_DIR+$?} + 0)); trap { '{}' }"


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    signs = (".claude", "CLAUDE.md")
    settings = (".claude",)
    skill_folders = (SKILLS,)
    hooks_file = SETTINGS
    other_hook_files = (LOCAL_SETTINGS,)
    looks_upwards = False
    blocked_by_failure = ("PreToolUse",)  # the other hooks may fail, and so show that Sayso did not run
    moments: ClassVar = {"UserPromptSubmit": Moment.PROMPT, "PreToolUse": Moment.TOOL, "Stop": Moment.STOP}
    can_ask = True

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        return [SERVER_ENTRY]

    def hook_entries(self) -> list[Entry]:
        return grouped_hook_entries(self, tools="Bash|PowerShell|Monitor|Edit|Write|MultiEdit", timeout=HOOK_SECONDS)

    def hook_line(self, event: str) -> str:
        if event in self.blocked_by_failure:
            return self.hook_command + _SAFE_ENDING
        return self.hook_command

    def user_hooks_file(self) -> Path:
        return _home() / "settings.json"

    def import_line(self, installation: Installation) -> ImportLine | None:
        path = _file_for_import(installation)
        if not path:
            return None
        return ImportLine(path, f"@{relative(AGENTS_MD, parent(path))}")

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        path = _hiding_file(files.root)
        if not path:
            return None
        return Concern(f"{path} hides AGENTS.md.", fix="Add the line `@AGENTS.md` to CLAUDE.md.")

    def instructions_advice(self, text: str) -> Concern | None:
        lines = text.count("\n")
        if lines <= _ADVISED_LINES:
            return None
        message = f"AGENTS.md has {lines:,} lines, and {_ADVISED_LINES} are advised."
        return Concern(message, fix="Move detail into routed documents.", state="note")

    def overriding_skills(self) -> Path:
        return _home() / "skills"

    def rejected_syntax(self, file: TextFile) -> str | None:
        return beyond_plain_json(file._replace(mark=b""))  # it allows a byte-order mark

    def hook_obstacles(self, surroundings: Surroundings) -> Iterator[Concern]:
        files = (surroundings.root / LOCAL_SETTINGS, surroundings.root / SETTINGS, self.user_hooks_file())
        return turned_off_by_first(surroundings, files, "disableAllHooks", off=True)

    def headless(self, surroundings: Surroundings) -> Headless:
        settings = surroundings.read(self.user_hooks_file())
        model_variables = ("ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL")
        return Headless(
            command=["claude", "-p", "--output-format=stream-json", "--verbose", "--permission-mode=bypassPermissions"],
            resume="--resume",
            session_key="session_id",
            variables={
                **users_variables(*model_variables),
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                "IS_SANDBOX": "1",  # or it refuses that mode to root
            },
            usual_key="ANTHROPIC_API_KEY",
            usual_url="https://api.anthropic.com",
            files={SETTINGS: only(settings, "model") | {"env": only(table_at(settings, "env"), *model_variables)}},
        )

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        return answer(event, reply)


def grouped_hook_entries(agent: Agent, *, tools: str, timeout: int) -> list[Entry]:
    """Return an entry for each of the agent's events, in Claude Code's form. `tools` matches the tools to guard."""
    entries = []
    for event, moment in agent.moments.items():
        hooks = [{"type": "command", "command": agent.hook_line(event), "timeout": timeout}]
        if moment is Moment.TOOL:
            entries.append(hook_entry(agent.hooks_file, event, {"matcher": tools, "hooks": hooks}))
        else:
            entries.append(hook_entry(agent.hooks_file, event, {"hooks": hooks}))
    return entries


def answer(event: Event, reply: Reply) -> Answer | None:
    """Return a reply in Claude Code's form."""
    fields: Answer
    if not reply.text:
        fields = {}
    elif event.moment is Moment.PROMPT:
        fields = {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": reply.text}}
    elif event.moment is Moment.STOP:
        fields = stop_decision(reply)
    else:
        fields = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **tool_decision(event, reply)}}
    return with_warning(fields, reply)


def stop_decision(reply: Reply) -> Answer:
    """Return the fields that keep the agent from stopping."""
    return {"decision": "block", "reason": reply.text}


def tool_decision(event: Event, reply: Reply) -> Answer:
    """Return the fields that put a tool to the user, or refuse it if the agent cannot ask."""
    decision = "ask" if event.can_ask else "deny"
    return {"permissionDecision": decision, "permissionDecisionReason": reply.text}


def with_warning(fields: Answer, reply: Reply) -> Answer | None:
    """Return the fields with the reply's warning for the user, or None if there is nothing to say."""
    if reply.warning:
        return {**fields, "systemMessage": reply.warning}
    return fields or None


def _home() -> Path:
    return home_folder("CLAUDE_CONFIG_DIR", ".claude")


def _file_for_import(installation: Installation) -> str | None:
    """Return the file that should import AGENTS.md, or None if Claude Code reads AGENTS.md without our help."""
    path = _hiding_file(installation.root)
    if not path:
        return installation.earlier_block(_HIDING_FILES)
    if path in _TEAM_FILES:
        return path
    return "CLAUDE.md"  # a personal file, or one above the project, is not ours to edit


def _hiding_file(root: Path) -> str | None:
    """Return the nearest file that hides AGENTS.md, unless one such file imports it."""
    users_own = Path.home() / ".claude/CLAUDE.md"
    candidates = [folder / name for folder in (root, *root.parents) for name in _HIDING_FILES]
    present = [file for file in candidates if os.path.lexists(file) and file != users_own]
    if not present or any(_loads(file, root / AGENTS_MD) for file in present):
        return None
    return Path(os.path.relpath(present[0], root)).as_posix()


def _loads(file: Path, wanted: Path) -> bool:
    """Return whether the file is a link to the wanted one, or imports it. It may lie above the project."""
    from sayso.documents.instructions.imports import imports_in_markdown

    try:
        if file.resolve() == wanted.resolve():
            return True
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return False
    address = Path(os.path.relpath(wanted, file.parent)).as_posix()
    return any(imported.path.removeprefix("./") == address for imported in imports_in_markdown(text))
