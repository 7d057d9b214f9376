"""What a command runs in addition to its own work: for each file, in a container, or on another machine."""

from collections.abc import Iterator
from itertools import takewhile

from sayso.agents.guard.commands import DYNAMIC, ELSEWHERE, InnerCommand, Place, SimpleCommand
from sayso.agents.guard.mild_cases import only_clears_caches
from sayso.agents.guard.nested.prefixes import CONTAINER, Prefix
from sayso.agents.guard.option_lookup import after_options, after_word, option_value, option_values
from sayso.agents.guard.patterns import program_name
from sayso.agents.guard.tiers import RatedStep, Tier

_FIND_EXEC_OPTIONS = ("-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch")
# These name the options that take a value, which must not be mistaken for the inner command.
_SSH_OPTIONS = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w"
_ENGINE_OPTIONS = "-f -p -H -c --file --project-name --project-directory --profile --env-file --context --host"
_OFTEN_WRAPPED = (
    *("rm", "git", "docker", "kubectl", "terraform", "aws", "gcloud", "psql", "mysql", "sqlite3", "redis-cli"),
    *("bash", "sh", "sudo", "npx", "php", "artisan", "rails", "dd", "find", "chmod", "chown", "pkill", "killall"),
)
_HEROKU = Prefix("-a -r -s -e --app --remote --size --env")


def side_commands(command: SimpleCommand) -> Iterator[InnerCommand]:
    """Yield the commands that this one starts."""
    program, *arguments = command.words
    far = command._replace(place=ELSEWHERE)
    each = command._replace(place=command.place.moved(DYNAMIC))
    match [program_name(program), *arguments]:
        case ["find" | "fd", *_] if not only_clears_caches(command.words):
            yield from _run_by_find(command)
        case ["ssh", *_]:
            after_host = after_options(arguments, _SSH_OPTIONS)[1:]
            yield far.line(" ".join(after_host) or command.stdin)
        case ["git", "submodule", *_] if "foreach" in arguments:
            yield each.line(" ".join(after_options(after_word(arguments, "foreach"))))
        case ["git", "rebase", *_]:
            yield command.line(option_value(arguments, "-x --exec"))
        case ["docker" | "podman" | "nerdctl" | "docker-compose" | "podman-compose", *_]:
            yield from _run_in_container(far)
        case ["kubectl" | "oc", *_] if "--" in arguments and {"run", "exec"}.intersection(arguments):
            yield far.running(after_word(arguments, "--"))
        case ["heroku", "run", *rest]:
            yield far.line(" ".join(_HEROKU.inner(far, rest).words))
        case ["fly" | "flyctl" | "gcloud" | "vagrant", *_] if "ssh" in arguments:
            yield far.line(option_value(arguments, "-C -c --command"))
        case ["ansible", *_]:
            yield far.line(option_value(arguments, "-a --args"))
        case ["at" | "batch", *_]:
            yield command.line(command.stdin)
        case ["adb", "shell", *rest]:
            yield far.line(" ".join(rest))
        case ["tmux", "send-keys" | "new-session" | "new" | "new-window", *rest]:
            yield from (each.line(word) for word in rest if " " in word)
        case ["foreach-object" | "%" | "invoke-command", *_] if "{" in arguments:
            yield command.line(" ".join(takewhile(lambda word: word != "}", after_word(arguments, "{"))))
        case ["start" | "start-process" | "forfiles", *_] if "/" not in program:
            from sayso.agents.guard.nested.windows_shells import started

            yield started(command)
        case ["vite", *_] if "--emptyOutDir" in arguments:
            folders = [folder for folder in option_values(arguments, "--outDir") if _is_outside(folder, command.place)]
            yield from (command.running(["rm", "-r", folder]) for folder in folders)
        case ["sayso", *_] if "--" in arguments and {"run", "prove", "sandbox"}.intersection(arguments):
            yield command.running(after_word(arguments, "--"))
        case ["sayso", "sandbox", *rest]:
            yield command.running(after_options(rest, "--allow --key --env --read --purpose"))
        case ["sayso", "baseline", *_]:
            yield from (command.line(line) for line in option_values(arguments, "--probe --listing --tests"))


def guessed_commands(command: SimpleCommand) -> list[SimpleCommand]:
    """Return what a program that is in no table seems to run, going by a well-known name among its arguments."""
    for position, word in enumerate(command.words[1:-1], start=1):
        if word in _OFTEN_WRAPPED:
            return [command._replace(words=command.words[position:], place=ELSEWHERE)]
    return []


def is_removal(command: InnerCommand) -> bool:
    return isinstance(command, SimpleCommand) and command.words[:1] == ["rm"]


def only_reads_in_pod(command: SimpleCommand, inner_steps: list[RatedStep]) -> bool:
    """Return whether the command is a `kubectl exec` of what only reads. Whatever else it runs changes a cluster."""
    if program_name(command.words[0]) not in ("kubectl", "oc") or not inner_steps:
        return False
    own_words = takewhile(lambda word: word != "--", command.words)
    return "exec" in own_words and all(step.tier is Tier.READ for step in inner_steps)


def _is_outside(word: str, place: Place) -> bool:
    """Return whether the path is not below the project's root."""
    path = place.path(word)
    if path is None or place.root is None:
        return word.startswith(("..", "/", "~"))
    return place.root not in path.parents


def _run_by_find(find: SimpleCommand) -> Iterator[SimpleCommand]:
    arguments = find.words[1:]
    for position, argument in enumerate(arguments):
        if argument in _FIND_EXEC_OPTIONS:
            following = (arguments[index] for index in range(position + 1, len(arguments)))
            words = [word.replace("{}", DYNAMIC) for word in takewhile(lambda word: word not in (";", "+"), following)]
            if words and not any(DYNAMIC in word for word in words):
                words.append(DYNAMIC)  # as fd does
            place = find.place.moved(DYNAMIC) if argument.endswith("dir") else find.place
            yield find._replace(words=words, stdin="", place=place, feeder=tuple(find.words))


def _run_in_container(command: SimpleCommand) -> Iterator[SimpleCommand]:
    words = after_options(command.words[1:], _ENGINE_OPTIONS)
    if words and words[0] in ("compose", "container"):
        words = after_options(words[1:], _ENGINE_OPTIONS)
    if not words or words[0] not in ("exec", "run"):
        return
    inner = CONTAINER.inner(command, words[1:])
    entry_point = option_value(inner.environment, "--entrypoint")
    if entry_point:
        yield inner.running([entry_point, *inner.words])
    elif inner.words and not inner.words[0].startswith("-"):  # else these are options for the image's own program
        yield inner
