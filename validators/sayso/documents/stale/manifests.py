"""What a Makefile, a justfile or a package.json lets one run."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from sayso.base.paths import basename

_MAKE_RULE = re.compile(r"^ *(?P<targets>[^\s#:=][^#:=\n]*+)::?(?![:=])(?P<body>.*(?:\n\t.*)*)", re.MULTILINE)
_JUST_RECIPE = re.compile(r"^@?(?P<name>[A-Za-z_][\w-]*)(?P<body>(?: [^:\n]*)?:(?!=).*(?:\n[ \t].*)*)", re.MULTILINE)
_JUST_OTHER_NAME = re.compile(r"^(?:alias|mod\??) +([\w-]+)", re.MULTILINE)
_DEPENDENCY_KEYS = ("dependencies", "devDependencies", "bin")
_PROGRAMS_OF_PACKAGES = {"tsc": "typescript", "changeset": "@changesets/cli"}


class Runner(NamedTuple):
    """A program that runs named commands from a file."""

    file_names: tuple[str, ...]
    included_suffix: str | None  # of the files that its main file may bring in
    commands: Callable[[bytes], dict[str, str]]  # the body of each command, by its name
    may_run: Callable[[bytes, str], bool]  # whether a name that is no command may work all the same

    def reads(self, path: str) -> bool:
        """Return whether a file may hold commands for this program."""
        if self.included_suffix and path.endswith(self.included_suffix):
            return True
        return basename(path) in self.file_names


def package_json(content: bytes) -> dict[str, Any] | None:
    """Return the keys of a package.json, or None if it does not parse. An absent file has none."""
    try:
        package = json.loads(content or "{}")
    except (ValueError, RecursionError):
        return None
    return package if isinstance(package, dict) else None


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


@lru_cache(maxsize=16)
def _make_targets(content: bytes) -> dict[str, str]:
    text = _text(content).replace("\\\n", " ")
    return {target: rule["body"] for rule in _MAKE_RULE.finditer(text) for target in rule["targets"].split()}


def _make_may_run(content: bytes, name: str) -> bool:
    """A pattern may match the name, or a variable that holds it may be a target."""
    targets = _make_targets(content)
    for target, body in targets.items():
        before, percent, after = target.partition("%")
        swallows_arguments = target == "%" and body.split() in (["@:"], ["@true"], [])
        if percent and name.startswith(before) and name.endswith(after) and not swallows_arguments:
            return True
    if ".DEFAULT" in targets:
        return True
    if not any("$" in target for target in targets):
        return False
    text = _text(content).replace("\\\n", " ")
    values = {word for value in re.findall(r"^\w+\s*[:+?]?=(.*)", text, re.MULTILINE) for word in value.split()}
    values.update(word for call in re.findall(r"\$\(eval (.*)", text) for word in re.findall(r"[\w.-]+", call))
    for target in targets:
        pattern = "(.*)".join(map(re.escape, re.split(r"\$[({][^)}]*[)}]", target)))
        match = re.fullmatch(pattern, name) if "$" in target else None
        if match and (pattern.replace("(.*)", "") or name in values):
            return True
    return False


def _just_recipes(content: bytes) -> dict[str, str]:
    text = _text(content)
    recipes = {recipe["name"]: recipe["body"] for recipe in _JUST_RECIPE.finditer(text)}
    return dict.fromkeys(_JUST_OTHER_NAME.findall(text), "") | recipes


def _just_may_run(content: bytes, name: str) -> bool:
    module, separator, _ = name.partition("::")
    return bool(separator) and module in _just_recipes(content)


def _scripts(content: bytes) -> dict[str, str]:
    scripts = (package_json(content) or {}).get("scripts")
    if not isinstance(scripts, dict):
        return {}
    return {name: str(body) for name, body in scripts.items()}


def _package_may_run(content: bytes, name: str) -> bool:
    """Without a script of that name, pnpm, yarn and bun run the program of a dependency."""
    package = package_json(content)
    if package is None:
        return True  # a file that does not parse may have any script
    tables = [package[key] for key in _DEPENDENCY_KEYS if isinstance(package.get(key), dict)]
    wanted = _PROGRAMS_OF_PACKAGES.get(name, name)
    return any(wanted in (dependency, basename(dependency)) for table in tables for dependency in table)


def _npm_may_run(content: bytes, name: str) -> bool:
    return package_json(content) is None


_PACKAGES = Runner(file_names=("package.json",), included_suffix=None, commands=_scripts, may_run=_package_may_run)
RUNNERS = {
    "make": Runner(
        file_names=("Makefile", "makefile", "GNUmakefile"),
        included_suffix=".mk",
        commands=_make_targets,
        may_run=_make_may_run,
    ),
    "just": Runner(
        file_names=("justfile", "Justfile", ".justfile"),
        included_suffix=".just",
        commands=_just_recipes,
        may_run=_just_may_run,
    ),
    "npm": _PACKAGES._replace(may_run=_npm_may_run),
    "pnpm": _PACKAGES,
    "yarn": _PACKAGES,
    "bun": _PACKAGES,
}
