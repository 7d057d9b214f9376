"""Reading and validating `sayso.toml`.

It is validated here rather than by jsonschema, whose import would double the start-up time of every command.
"""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from sayso.base import durations, toml_depth
from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, is_stand_in, read_text
from sayso.base.wording import did_you_mean

FILE_NAME = "sayso.toml"
FORMAT = 1
DEFAULT_KB = "kb"  # the folder that may be governed without the setting `kb`
DIALECTS = (
    "github",
    "mkdocs",
    "obsidian",
    "docusaurus",
    "mdbook",
    "vitepress",
    "starlight",
    "hugo",
    "jekyll",
    "sphinx",
    "mintlify",
    "generic",
)
HOSTS = ("github",)
LEVELS = ("error", "warning", "off")

# No user or host may start with a dash, which git or ssh would take for an option.
_GIT_URL = (
    r"(?:https|ssh)://(?:\w[^\s@/]*@)?[\w\[]\S*"  # scheme://user@host/path, where the user is optional
    r"|file://[^\n]+"
    r"|\w[\w.-]*@\w[\w.-]*:[^\s-]\S*"  # user@host:path
)
_GIT_REF = r"\w[\w./@+-]*"
_EMPTY: Mapping[str, Any] = MappingProxyType({})

# A reader takes a setting's full key and its value as written. It returns the value to use, or raises `invalid`.
Reader = Callable[[str, object], Any]


class SourceProject(NamedTuple):
    """A source project: a folder, or a folder of a git repository."""

    folder: str = ""
    git: str = ""
    ref: str = "HEAD"


class CheckSettings(NamedTuple):
    """One entry of `[checks]`: a command that `sayso verify` runs."""

    run: str
    cwd: str = ""
    paths: tuple[str, ...] = ()
    timeout: float = durations.HOUR
    writes: tuple[str, ...] = ()
    allow_no_tests: bool = False


class ConsolidateSettings(NamedTuple):
    """The settings under `[consolidate]`."""

    remote: str = ""
    into: str = ""
    grace: float = durations.DAY
    protected: tuple[str, ...] = ()
    caches: tuple[str, ...] = ()


class PreflightSettings(NamedTuple):
    """The settings under `[preflight]`."""

    url: str = ""
    terms: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    noindex: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class GuardSettings(NamedTuple):
    """The settings under `[guard]`: the project's own commands for each tier."""

    read: tuple[str, ...] = ()
    local: tuple[str, ...] = ()
    productive: tuple[str, ...] = ()
    destructive: tuple[str, ...] = ()
    unknown: str = "pass"


class RiskWeights(NamedTuple):
    """The settings under `[risk.weights]`: what each signal counts for in the risk score."""

    size: float = 60
    sensitive: float = 2
    untested: float = 0
    churn: float = 10
    fixes: float = 15
    undocumented: float = 1
    unowned: float = 0


class RiskSettings(NamedTuple):
    """The settings under `[risk]`."""

    review: float = 40
    block: float = 80
    weights: RiskWeights = RiskWeights()
    sensitive: tuple[str, ...] = ()
    public: tuple[str, ...] = ()


class GateSettings(NamedTuple):
    """The settings under `[gate]`."""

    approvers: str = ""
    agents: str = ""
    signed_evidence: bool = False
    host: str = ""  # whose reviews count as approvals
    reviewers: tuple[str, ...] = ()  # logins on that host, without the @


class StatusWords(NamedTuple):
    """The settings under `[decisions.statuses]`: a team's own words for each status."""

    proposed: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    superseded: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()


class DecisionSettings(NamedTuple):
    """The settings under `[decisions]`."""

    accepted_when_merged: tuple[str, ...] = ()  # folders
    statuses: StatusWords = StatusWords()


class SandboxSettings(NamedTuple):
    """The settings under `[sandbox]`."""

    allow: tuple[str, ...] = ()  # hosts


class Config(NamedTuple):
    """All settings of a project, with their defaults."""

    kb: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    always_check: tuple[str, ...] = ()
    dialect: Mapping[str, str] = _EMPTY  # by folder; "" is the root
    generated: tuple[str, ...] = ()
    foreign: tuple[str, ...] = ()
    generator: Mapping[str, Mapping[str, Any]] = _EMPTY  # by the generator's configuration file
    schemas: Mapping[str, str] = _EMPTY  # by glob
    rules: Mapping[str, str] = _EMPTY
    sources: Mapping[str, SourceProject] = _EMPTY  # by folded name
    checks: Mapping[str, CheckSettings] = _EMPTY
    consolidate: ConsolidateSettings = ConsolidateSettings()
    preflight: PreflightSettings = PreflightSettings()
    guard: GuardSettings = GuardSettings()
    hooks: bool = True
    risk: RiskSettings = RiskSettings()
    gate: GateSettings = GateSettings()
    decisions: DecisionSettings = DecisionSettings()
    sandbox: SandboxSettings = SandboxSettings()

    @property
    def hooks_are_on(self) -> bool:
        """Whether neither this file nor the environment turns the agents' hooks off."""
        return self.hooks and os.environ.get("SAYSO_HOOKS") != "off"


def find_root(folder: Path, top: Path | None) -> Path:
    """Return the nearest folder with `sayso.toml`, else the `top` of the worktree, else `folder` itself."""
    for candidate in (folder, *folder.parents):
        if candidate == top or (candidate / FILE_NAME).is_file():
            return candidate
    return folder


def load(root: Path) -> Config:
    """Return the settings of the project at `root`, or the defaults if it has no `sayso.toml`."""
    path = root / FILE_NAME
    if not path.exists() or is_stand_in(path):
        return Config()
    try:
        return parse(read_text(path).text)
    except Unreadable as error:
        raise UsageError("bad-config", f"{FILE_NAME} {error.reason}.", error.fix) from error


def parse(text: str) -> Config:
    """Return the settings in the text of a `sayso.toml`. Raise `UsageError` at the first mistake."""
    import tomllib

    deep_line = toml_depth.line_of_deep_key(text)
    if deep_line:
        raise config_error(f"the key on line {deep_line} is nested over {toml_depth.MAX_LEVELS} deep", "Flatten it.")
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fix = 'Correct that line. Text goes in straight quotes, as in `kb = ["kb"]`, and paths use `/`.'
        raise config_error(f"not valid TOML: {error}", fix) from error
    version = table.pop("version", FORMAT)
    if version != FORMAT:
        raise config_error(f"format version {version!r} is unknown to this release", "Upgrade Sayso.")
    _reject_unknown_keys("", table, [*_READERS, "version"])
    return Config(**{key: _READERS[key](key, value) for key, value in table.items()})


def config_error(problem: str, fix: str) -> UsageError:
    """Return the error for a mistake in `sayso.toml`."""
    return UsageError("bad-config", f"{FILE_NAME}: {problem}.", fix)


def _reject_unknown_keys(prefix: str, table: Mapping[str, object], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            fix = did_you_mean(key, known, f"The settings are: {', '.join(known)}.")
            raise config_error(f"unknown setting `{prefix}{key}`", fix)


def _texts(key: str, value: object) -> tuple[str, ...]:
    """Read a list of texts. A single text stands for a list of one."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
        raise config_error(f"`{key}` must be a list of texts", f'Write it as `{key} = ["..."]`.')
    return tuple(items)


def _path_in_project(key: str, written: str) -> str:
    """Return a path as the user wrote it in the form of a project path, where "" is the root."""
    from_root = written.strip().replace("\\", "/").lstrip("/")
    path = posixpath.normpath(from_root)
    if path == ".." or path.startswith("../"):
        raise config_error(f"`{key}` names `{written}`, which is outside the project", "Use a path below the root.")
    if path == ".":
        return ""
    return path


def _folders(key: str, value: object) -> tuple[str, ...]:
    return tuple(_path_in_project(key, folder) for folder in _texts(key, value))


def _logins(key: str, value: object) -> tuple[str, ...]:
    logins = tuple(text.strip().removeprefix("@") for text in _texts(key, value))
    for login in logins:
        if not re.fullmatch(r"[\w-]+", login):
            raise config_error(f"`{key}` cannot hold {login!r}", "List the login of each person, and no team or bot.")
    return logins


def _table(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise config_error(f"`{key}` must be a table", f"Start it with a line `[{key}]`.")
    return value


def _choice(key: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise config_error(f"`{key}` cannot be {value!r}", f"Use one of: {', '.join(choices)}.")
    return value.lower()


def _dialects(key: str, value: object) -> dict[str, str]:
    """Read a dialect for each folder. A single dialect stands for that of the root."""
    if not isinstance(value, dict):
        return {"": _choice(key, value, DIALECTS)}
    return {_path_in_project(key, folder): _choice(key, name, DIALECTS) for folder, name in value.items()}


def _generators(key: str, value: object) -> dict[str, dict[str, Any]]:
    """Read, for each configuration file of a generator, the values of settings that are code there."""
    tables = _table(key, value)
    return {_path_in_project(key, file): _table(f'{key}."{file}"', table) for file, table in tables.items()}


def _schemas(key: str, value: object) -> dict[str, str]:
    schemas = _table(key, value)
    for glob, path in schemas.items():
        if not isinstance(path, str):
            raise config_error(f"`{key}.{glob}` must be a path", 'Write it as `"blog/**" = "schemas/post.json"`.')
    return schemas


def _rules(key: str, value: object) -> dict[str, str]:
    return {rule: _choice(f"{key}.{rule}", level, LEVELS) for rule, level in _table(key, value).items()}


def _sources(key: str, value: object) -> dict[str, SourceProject]:
    return {name.lower(): _source(f"{key}.{name}", entry) for name, entry in _table(key, value).items()}


def _source(key: str, entry: object) -> SourceProject:
    """Read a source project, which is written as a folder, a git URL or a table."""
    if isinstance(entry, str):
        if re.fullmatch(_GIT_URL, entry):
            return SourceProject(git=entry)
        return SourceProject(folder=entry.replace("\\", "/"))

    table = _table(key, entry)
    _reject_unknown_keys(f"{key}.", table, SourceProject._fields)
    url = str(table.get("git", ""))
    if not re.fullmatch(_GIT_URL, url):
        raise config_error(
            f"`{key}.git` is no URL that Sayso fetches", "Use https://, ssh://, user@host:path or file://."
        )
    ref = str(table.get("ref", "HEAD"))
    if not re.fullmatch(_GIT_REF, ref):
        raise config_error(f"`{key}.ref` cannot be {ref!r}", "Name a branch, a tag or a full commit id.")
    folder = _path_in_project(f"{key}.folder", str(table.get("folder", "")))
    return SourceProject(folder=folder, git=url, ref=ref)


def _text(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise config_error(f"`{key}` must be a text", "Put it in straight quotes.")
    return value


def _path(key: str, value: object) -> str:
    return _path_in_project(key, _text(key, value))


def _number(key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < float("inf"):
        raise config_error(f"`{key}` must be a number from 0 up", "Write it without quotes.")
    return value


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise config_error(f"`{key}` must be true or false", "Write it without quotes.")
    return value


def _duration(key: str, value: object) -> float:
    try:
        return durations.parse_seconds(str(value))
    except ValueError as error:
        raise config_error(f"`{key}` cannot be {value!r}", durations.HINT) from error


def _table_reader(record: Callable[..., Any], **readers: Reader) -> Reader:
    """Return a reader that makes a `record` of a table, given a reader for each key that the table may have."""

    def read(key: str, value: object) -> Any:
        table = _table(key, value)
        _reject_unknown_keys(f"{key}.", table, readers)
        fields = {name: readers[name](f"{key}.{name}", entry) for name, entry in table.items()}
        return record(**fields)

    return read


def _checks(key: str, value: object) -> dict[str, CheckSettings]:
    """Read the checks, each of which is written as a command or a table."""
    read_check = _table_reader(
        CheckSettings, run=_text, cwd=_path, paths=_texts, timeout=_duration, writes=_texts, allow_no_tests=_flag
    )
    checks = {}
    for name, entry in _table(key, value).items():
        if isinstance(entry, dict):
            table = {"run": None} | entry  # so that a missing `run` is reported like a wrong one
        else:
            table = {"run": entry}
        checks[name] = read_check(f"{key}.{name}", table)
    return checks


_READERS: dict[str, Reader] = {
    "kb": _folders,
    "exclude": _texts,
    "always_check": _texts,
    "dialect": _dialects,
    "generated": _texts,
    "foreign": _texts,
    "generator": _generators,
    "schemas": _schemas,
    "rules": _rules,
    "sources": _sources,
    "checks": _checks,
    "consolidate": _table_reader(
        ConsolidateSettings, remote=_text, into=_text, grace=_duration, protected=_texts, caches=_texts
    ),
    "preflight": _table_reader(
        PreflightSettings, url=_text, terms=_texts, allow=_texts, noindex=_texts, exclude=_texts
    ),
    "guard": _table_reader(
        GuardSettings,
        read=_texts,
        local=_texts,
        productive=_texts,
        destructive=_texts,
        unknown=partial(_choice, choices=("pass", "ask")),
    ),
    "hooks": _flag,
    "risk": _table_reader(
        RiskSettings,
        review=_number,
        block=_number,
        weights=_table_reader(RiskWeights, **dict.fromkeys(RiskWeights._fields, _number)),
        sensitive=_texts,
        public=_texts,
    ),
    "gate": _table_reader(
        GateSettings,
        approvers=_path,
        agents=_path,
        signed_evidence=_flag,
        host=partial(_choice, choices=HOSTS),
        reviewers=_logins,
    ),
    "decisions": _table_reader(
        DecisionSettings,
        accepted_when_merged=_folders,
        statuses=_table_reader(StatusWords, **dict.fromkeys(StatusWords._fields, _texts)),
    ),
    "sandbox": _table_reader(SandboxSettings, allow=_texts),
}
