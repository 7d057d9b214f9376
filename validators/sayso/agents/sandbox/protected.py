"""The paths in a worktree that decide what runs outside the sandbox, and so are read-only inside it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sayso.agents.sandbox.stand_ins import STAND_IN_FILES
from sayso.agents.vendors.table import AGENTS
from sayso.base import config
from sayso.git.command import git, split_nul
from sayso.git.objects import SUBMODULE_MODE

_SAYSO = (config.FILE_NAME, ".sayso")
# All of `.git`: whoever can write the index can enter a repository of their own, whose filters `git status` runs.
_GIT = (".git", ".gitmodules")
# The hooks in `.git` may only pass the work on to these. A manager that has none of its files is not in use.
_HOOK_MANAGERS = (
    (".githooks",),
    (".husky",),
    (".pre-commit-config.yaml",),
    ("lefthook.yml", ".lefthook.yml", "lefthook-local.yml", ".lefthook-local.yml", ".lefthook", ".lefthook-local"),
)
_AGENTS = (".agents", ".mcp.json", *(path for agent in AGENTS.values() for path in agent.settings), *STAND_IN_FILES)
# `srt` protects these by itself. They are listed so that they get stand-ins, which git does not see.
_OF_SRT = (
    ".bash_profile", ".bashrc", ".gitconfig", ".idea", ".profile", ".ripgreprc", ".vscode", ".zprofile", ".zshrc",
    ".claude/agents", ".claude/commands", ".git/config", ".git/hooks",
)  # fmt: skip

_IN_EACH_PROJECT = (*_SAYSO, *_AGENTS)
_AT_THE_TOP = (*_IN_EACH_PROJECT, *_GIT, *_OF_SRT)
PROTECTED_NAMES = (*_AT_THE_TOP, *(name for manager in _HOOK_MANAGERS for name in manager))

_PATH_SETTING = re.compile(r"core\.hookspath|include\.path|includeif\..*\.path")
_COMMAND_SETTING = re.compile(r"(?:alias|core|credential|diff|difftool|filter|gpg|hook|merge|mergetool|pager)\..*")


def protected_paths(top: Path, root: Path, folder: Path, *, is_repository: bool) -> set[Path]:
    """Return the paths to keep as they are, whether they exist or not. The command starts in `folder`."""
    paths = {top / name for name in _AT_THE_TOP}
    for manager in _HOOK_MANAGERS:
        if any(os.path.lexists(top / name) for name in manager):
            paths.update(top / name for name in manager)
    paths.update(root / name for name in _IN_EACH_PROJECT)
    # Either would make another project of the place where the next command starts.
    on_the_way = [step for step in (folder, *folder.parents) if step.is_relative_to(top)]
    paths.update(step / name for step in on_the_way for name in (".git", config.FILE_NAME))
    if is_repository:
        paths.update(_tracked_settings(top))
        paths.update(_named_in_git_settings(top))
    for hooks in [path for path in paths if path.name in ("hooks", ".githooks")]:
        paths.update(hook.resolve() for hook in hooks.glob("*") if hook.is_symlink())
    return {path for path in paths if path.is_relative_to(top) and path != top}


def _tracked_settings(top: Path) -> Iterator[Path]:
    """Yield the settings of each folder below the top, and what keeps each submodule the one that it is."""
    names = {name for name in _IN_EACH_PROJECT if "/" not in name}
    for row in split_nul(git(top, "ls-files", "-z", "--stage")):
        details, _, path = row.partition("\t")
        if details.startswith(SUBMODULE_MODE):
            yield from _of_submodule(top / path)
            continue
        parts = path.split("/")
        depths = [depth for depth, part in enumerate(parts) if depth and part in names]
        if depths:
            yield top.joinpath(*parts[: depths[-1] + 1])


def _of_submodule(folder: Path) -> Iterator[Path]:
    """`git status` enters a submodule, and obeys the settings of whatever repository it finds there."""
    if not os.path.lexists(folder / ".git"):
        yield folder
        return
    yield folder / ".git"
    yield from _tracked_settings(folder)
    yield from _named_in_git_settings(folder)


def _named_in_git_settings(top: Path) -> Iterator[Path]:
    """Yield the folder of hooks, each included file, and each script that a setting runs."""
    fields = split_nul(git(top, "config", "-z", "--list", "--show-origin"))
    for origin, entry in zip(fields[::2], fields[1::2], strict=True):
        name, _, value = entry.partition("\n")
        if _PATH_SETTING.fullmatch(name):
            base = top if name == "core.hookspath" else (top / origin.removeprefix("file:")).parent
            yield Path(os.path.normpath(base / os.path.expanduser(value)))
        elif _COMMAND_SETTING.fullmatch(name):
            words = re.findall(r"[^\s!\"';&|]+", value)
            yield from (Path(os.path.normpath(top / word)) for word in words if os.path.isfile(top / word))
