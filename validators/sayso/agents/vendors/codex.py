"""Codex. Its hooks have Claude Code's form, and it keeps its other settings in TOML."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    AGENTS_MD,
    HOOK_SECONDS,
    SERVER,
    SHARED_SKILLS,
    Agent,
    Entry,
    ProjectFiles,
    home_folder,
)
from sayso.agents.vendors.concerns import Concern, Surroundings, beyond_plain_json, turned_off_by_first
from sayso.agents.vendors.events import Answer, Event, Payload, Reply
from sayso.agents.vendors.headless import Headless, only
from sayso.agents.vendors.hook_calls import events_in
from sayso.base.files import TextFile
from sayso.base.paths import basename
from sayso.base.values import table_at
from sayso.base.wording import name_a_few

_CONFIG = ".codex/config.toml"
_INSTRUCTION_FILES = ("AGENTS.override.md", AGENTS_MD)  # it reads the first that a folder has
_DEFAULT_INSTRUCTION_BYTES = 32 * 1024
_PROVIDER_KEYS = ("name", "base_url", "env_key", "env_http_headers", "wire_api")  # these hold no secret


class Codex(Agent):
    name = "codex"
    title = "Codex"
    signs = (".codex",)
    settings = (".codex",)
    skill_folders = (SHARED_SKILLS,)
    toml_server = Entry(path=_CONFIG, at=["mcp_servers", "sayso"], value=SERVER)
    hooks_file = ".codex/hooks.json"
    moments = claude.Claude.moments

    def hook_entries(self) -> list[Entry]:
        # Any change to these entries takes every user's approval away.
        return claude.grouped_hook_entries(self, tools="Bash|Edit|Write|MultiEdit", timeout=HOOK_SECONDS)

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        if files.text("AGENTS.override.md").strip():
            return Concern("AGENTS.override.md hides AGENTS.md.", fix="Merge it into AGENTS.md, or remove it.")
        return None

    def cut_instructions(self, surroundings: Surroundings, paths: Iterable[str]) -> Concern | None:
        root = surroundings.root
        limit = _instruction_limit(surroundings)
        folders = {(root / path).parent for path in paths if basename(path) in _INSTRUCTION_FILES}
        cut = []
        for folder in sorted(folders | {root}):
            chain = _instruction_chain(folder, surroundings.top)
            sizes = [file.stat().st_size for file in chain]
            # Below a file that is cut all is lost, so only that file is named.
            is_first_over = folder == root or sum(sizes[:-1]) <= limit
            if sum(sizes) > limit and is_first_over and chain[-1].parent == folder:
                cut.append(f"{chain[-1].relative_to(root).as_posix()} ({sum(sizes):,} bytes)")
        if not cut:
            return None
        message = f"It stops reading at {limit:,} bytes, counted from the top of the repository: {name_a_few(cut)}."
        return Concern(
            message, fix=f"Shorten these files or those above, or raise `project_doc_max_bytes` in {_CONFIG}."
        )

    def rejected_syntax(self, file: TextFile) -> str | None:
        return beyond_plain_json(file) or _unknown_key(file)

    def distrust(self, surroundings: Surroundings, *, has_user_hooks: bool) -> Concern | None:
        from sayso.agents.vendors import codex_trust

        if codex_trust.trusts_project(surroundings.read(_user_config()), surroundings):
            return None
        message = "It skips the hooks and the server until you trust this project."
        return Concern(message, fix="Start `codex` here, and answer its question about trust.", state="warning")

    def hook_obstacles(self, surroundings: Surroundings) -> Iterator[Concern]:
        from sayso.agents.vendors import codex_trust

        configs = (surroundings.root / _CONFIG, _user_config())
        yield from turned_off_by_first(surroundings, configs, "features.hooks", off=False)
        # In a linked worktree it reads the hooks of the first one.
        file = surroundings.main_top / surroundings.root.relative_to(surroundings.top) / self.hooks_file
        settings = surroundings.read(file)
        if surroundings.main_top != surroundings.top and not events_in(settings):
            message = f"It reads this worktree's hooks from {file}, which does not call Sayso."
            yield Concern(message, fix="Run `sayso install --agent codex --hooks` there.", state="warning")
        yield from codex_trust.unapproved_hooks(surroundings.read(_user_config()), file, settings)

    def headless(self, surroundings: Surroundings) -> Headless:
        users = surroundings.read(_user_config())
        providers = table_at(users, "model_providers")
        settings = only(users, "model", "model_provider", "model_reasoning_effort") | {
            "model_providers": {name: only(table_at(providers, name), *_PROVIDER_KEYS) for name in providers},
            "projects": {str(surroundings.root): {"trust_level": "trusted"}},
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "features": {"plugins": False},
        }
        return Headless(
            command=["codex", "exec", "--json", "--dangerously-bypass-approvals-and-sandbox"],
            resume="resume",
            session_key="thread_id",
            variables={},
            usual_key="CODEX_API_KEY",
            usual_url="https://api.openai.com",
            files={_CONFIG: settings},
            last_words=["-"],
        )

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        return claude.answer(event, reply)


def _user_config() -> Path:
    return home_folder("CODEX_HOME", ".codex") / "config.toml"


def _unknown_key(hooks_file: TextFile) -> str | None:
    unknown = json.loads(hooks_file.text).keys() - {"description", "hooks"}
    if not unknown:
        return None
    return f"the unknown key `{min(unknown)}`"


def _instruction_limit(surroundings: Surroundings) -> int:
    for config in (surroundings.root / _CONFIG, _user_config()):
        limit = surroundings.read(config).get("project_doc_max_bytes")
        if isinstance(limit, int):
            return limit
    return _DEFAULT_INSTRUCTION_BYTES


def _instruction_chain(folder: Path, top: Path) -> list[Path]:
    """Return the files that Codex reads when it is started in this folder, from the top down."""
    chain = []
    for step in (*reversed(folder.parents), folder):
        files = [step / name for name in _INSTRUCTION_FILES if (step / name).is_file()]
        if files and step.is_relative_to(top):
            chain.append(files[0])
    return chain
