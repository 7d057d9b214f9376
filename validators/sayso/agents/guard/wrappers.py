"""Commands that run other commands."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.agents.guard.exceptions import clears_caches
from sayso.agents.guard.patterns import name_of
from sayso.agents.guard.shell import DYNAMIC, Simple

Inner = Simple | str  # a command, or a line for a shell

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "pwsh", "powershell")
_GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"


class _Prefix(NamedTuple):
    valued: str = ""  # its options that take a value
    skips: int = 0  # its own arguments before the command


_PREFIXES = {
    **dict.fromkeys(("nohup", "builtin", "setsid", "busybox", "caffeinate", "unbuffer"), _Prefix()),
    **dict.fromkeys(
        ("poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx", "pipx run"), _Prefix()
    ),
    **dict.fromkeys(("npx", "bunx", "uvx", "npm exec"), _Prefix("-p --package --from --with --python")),
    "uv run": _Prefix("--with --python -p --extra --group --project --directory --env-file --package"),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _Prefix("-n -p --name --prefix --cwd")),
    "sudo": _Prefix("-u -g -h -p -C -D -R -T -U --user --group --chdir --host --prompt"),
    "doas": _Prefix("-u -C"),
    "env": _Prefix("-u -C --unset --chdir"),
    "command": _Prefix(),
    "exec": _Prefix("-a"),
    "time": _Prefix("-f -o"),
    "nice": _Prefix("-n"),
    "ionice": _Prefix("-c -n"),
    "stdbuf": _Prefix("-i -o -e"),
    "timeout": _Prefix("-s -k --signal --kill-after", 1),
    "flock": _Prefix("-w -E", 1),
    "xargs": _Prefix("-I -n -P -L -d -a -E -s -J --max-args --max-procs --delimiter --arg-file"),
    "git bisect": _Prefix("", 1),
}
_CONTAINED = _Prefix(
    "-e -u -w -v -p -l -m --env --user --workdir --env-file --volume --publish --label --memory --name --network "
    "--mount --platform --entrypoint --cpus --gpus --add-host --restart",
    1,
)
_ENGINE_VALUED = "-f -p -H -c --file --project-name --project-directory --profile --env-file --context --host"
_SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w"


def unwrap(command: Simple) -> list[Inner] | None:
    """What a command that only runs others stands for. None if it is no such command."""
    (program, *rest), stdin = command
    name = name_of(program)
    if name in _SHELLS or name == "su":
        return _shell(rest, stdin)
    if name in ("eval", "watch", "parallel"):
        return [" ".join(after_options(rest, "-n -j --interval"))]
    if name == "trap":
        return [*after_options(rest, "")[:1]]
    if name == "python" and "-m" in rest[: len(rest) - len(after_options(rest, "-X -W"))]:
        return [Simple(rest[rest.index("-m") + 1 :], stdin)]
    if name in ("python", "php") and rest and rest[0].endswith((".py", "artisan")):
        return [Simple(rest, stdin)]
    if name == "env" and (split := _value_of(rest, "-S", "--split-string")):
        return [split]
    key = name if name in _PREFIXES else " ".join([name, *rest[:1]])
    if (
        key not in _PREFIXES
        or (name == "command" and rest[:1] in (["-v"], ["-V"]))
        or (name == "git" and rest[1:2] != ["run"])
    ):
        return None
    words = _command_in(rest[key.count(" ") :], _PREFIXES[key])
    if name == "xargs" and words:
        mark = _value_of(rest, "-I") or "{}"
        return [Simple([*(word.replace(mark, DYNAMIC) for word in words), DYNAMIC])]
    return [Simple(words, stdin)]


def besides(command: Simple) -> Iterator[Inner]:
    """What a command runs in addition to its own work."""
    (program, *rest), stdin = command
    match [name_of(program), *rest]:
        case ["find" | "fd", *_] if not clears_caches(command.words):
            for at in (
                at
                for at, word in enumerate(rest)
                if word in ("-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch")
            ):
                end = next((end for end in range(at, len(rest)) if rest[end] in (";", "+")), len(rest))
                yield Simple([word.replace("{}", DYNAMIC) for word in rest[at + 1 : end]])
        case ["ssh", *_]:
            yield " ".join(after_options(rest, _SSH_VALUED)[1:]) or stdin
        case ["git", "submodule", *_] if "foreach" in rest:
            yield " ".join(after_options(rest[rest.index("foreach") + 1 :], ""))
        case ["git", "rebase", *_]:
            yield _value_of(rest, "-x", "--exec")
        case ["docker" | "podman" | "docker-compose", *_]:
            yield Simple(_in_container(rest), stdin)
        case ["sayso" | "kubectl" | "oc", *_] if "--" in rest and not {"run", "prove", "exec"}.isdisjoint(rest):
            yield Simple(rest[rest.index("--") + 1 :], stdin)
        case ["sayso", "baseline", *_]:
            yield from (value for option, value in pairwise(rest) if option in ("--probe", "--listing", "--tests"))


def without_global_options(words: list[str]) -> list[str]:
    valued = {"git": _GIT_VALUED, "sayso": "-C"}.get(name_of(words[0]))
    if name_of(words[0]) == "cargo":
        return [word for word in words if not word.startswith("+")]  # a toolchain
    return words if valued is None else [words[0], *(after_options(words[1:], valued) or words[1:])]


def after_options(words: Sequence[str], valued: str) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        option = words[at] if words[at].startswith("--") or not words[at][1:].isalpha() else f"-{words[at][-1]}"
        at += 1 + (option in valued.split())
        if option == "--":
            break
    return list(words[at:])


def _command_in(words: list[str], prefix: _Prefix) -> list[str]:
    words = after_options(words, prefix.valued)[prefix.skips :]
    while words and (words[0] == "--" or re.match(r"\w+=", words[0])):
        words = words[1:]
    return words


def _in_container(arguments: list[str]) -> list[str]:
    words = after_options(arguments, _ENGINE_VALUED)
    if words[:1] in (["compose"], ["container"]):
        words = after_options(words[1:], _ENGINE_VALUED)
    inner = _command_in(words[1:], _CONTAINED) if words[:1] in (["exec"], ["run"]) else []
    return [] if inner and inner[0].startswith("-") else inner  # options for the image's own program


def _shell(arguments: list[str], stdin: str) -> list[Inner] | None:
    script = after_options(arguments, "-o -O")
    is_script = bool(script) and bool(re.fullmatch(r"\S+\.sh", script[0]))
    for at, word in enumerate(arguments):
        if re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*|--command|-Command", word) and not is_script:
            return [*after_options(arguments[at + 1 :], "-o -O")[:1]]
    if is_script and "-n" not in arguments[: -len(script)]:
        return [Simple(script, stdin)]
    return [stdin] if stdin and not script else None


def _value_of(words: list[str], *options: str) -> str:
    for word, following in pairwise([*words, ""]):
        if word in options:
            return following
        if (option := word.partition("=")[0]) in options and option.startswith("--"):
            return word.partition("=")[2]
    return ""
