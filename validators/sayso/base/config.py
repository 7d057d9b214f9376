"""`sayso.toml`. It is checked here rather than by jsonschema, whose import would double the start of every command."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from sayso.base import durations
from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, read_text
from sayso.base.wording import did_you_mean

FILE_NAME = "sayso.toml"
FORMAT = 1
DIALECTS = ("github", "mkdocs", "obsidian", "docusaurus", "generic")
LEVELS = ("error", "warning", "off")

# No user or host may start with a dash, which git or ssh would take for an option.
_GIT_URL = re.compile(r"(?:https|ssh)://(?:\w[^\s@/]*@)?[\w\[]\S*|file://[^\n]+|\w[\w.-]*@\w[\w.-]*:[^\s-]\S*")
_NOTHING: Mapping[str, Any] = MappingProxyType({})

Reader = Callable[[str, object], Any]


class Source(NamedTuple):
    """Another project: a folder, or a folder of a git repository."""

    folder: str = ""
    git: str = ""
    ref: str = "HEAD"


class Check(NamedTuple):
    run: str
    cwd: str = ""
    paths: tuple[str, ...] = ()
    timeout: float = durations.HOUR


class Consolidation(NamedTuple):
    remote: str = ""
    into: str = ""
    grace: float = durations.DAY
    protected: tuple[str, ...] = ()
    caches: tuple[str, ...] = ()


class Preflight(NamedTuple):
    url: str = ""
    terms: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    noindex: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class Guard(NamedTuple):
    read: tuple[str, ...] = ()
    local: tuple[str, ...] = ()
    productive: tuple[str, ...] = ()
    destructive: tuple[str, ...] = ()
    unknown: str = "pass"


class Weights(NamedTuple):
    size: float = 60
    sensitive: float = 15
    untested: float = 10
    churn: float = 5
    fixes: float = 5
    undocumented: float = 3
    unowned: float = 2


class Risk(NamedTuple):
    review: float = 40
    block: float = 80
    weights: Weights = Weights()
    sensitive: tuple[str, ...] = ()


class Gate(NamedTuple):
    approvers: str = ""
    agents: str = ""
    signed_evidence: bool = False


class Config(NamedTuple):
    kb: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    dialect: Mapping[str, str] = _NOTHING  # by folder; "" is the root
    generated: tuple[str, ...] = ()
    foreign: tuple[str, ...] = ()
    schemas: Mapping[str, str] = _NOTHING  # by glob
    rules: Mapping[str, str] = _NOTHING
    sources: Mapping[str, Source] = _NOTHING  # by folded name
    checks: Mapping[str, Check] = _NOTHING
    consolidate: Consolidation = Consolidation()
    preflight: Preflight = Preflight()
    guard: Guard = Guard()
    hooks: bool = True
    risk: Risk = Risk()
    gate: Gate = Gate()


def find_root(folder: Path, top: Path | None) -> Path:
    """The nearest folder with `sayso.toml`, else the `top` of the worktree, else `folder` itself."""
    for candidate in (folder, *folder.parents):
        if candidate == top or (candidate / FILE_NAME).is_file():
            return candidate
    return folder


def load(root: Path) -> Config:
    path = root / FILE_NAME
    if not path.exists():
        return Config()
    try:
        return parse(read_text(path).text)
    except Unreadable as error:
        raise UsageError("bad-config", f"{FILE_NAME} {error.reason}.", error.fix) from error


def parse(text: str) -> Config:
    import tomllib

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fix = 'Correct that line. Text goes in straight quotes, as in `kb = ["kb"]`, and paths use `/`.'
        raise invalid(f"not valid TOML: {error}", fix) from error
    if (version := table.pop("version", FORMAT)) != FORMAT:
        raise invalid(f"format version {version!r} is unknown to this release", "Upgrade Sayso.")
    _only_known("", table, [*_READERS, "version"])
    return Config(**{key: _READERS[key](key, value) for key, value in table.items()})


def invalid(problem: str, fix: str) -> UsageError:
    return UsageError("bad-config", f"{FILE_NAME}: {problem}.", fix)


def _only_known(prefix: str, table: Mapping[str, object], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            fix = did_you_mean(key, known, f"The settings are: {', '.join(known)}.")
            raise invalid(f"unknown setting `{prefix}{key}`", fix)


def _texts(key: str, value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
        raise invalid(f"`{key}` must be a list of texts", f'Write it as `{key} = ["..."]`.')
    return tuple(items)


def _inside(key: str, written: str) -> str:
    path = posixpath.normpath(written.strip().replace("\\", "/").lstrip("/") or ".")
    if path.partition("/")[0] == "..":
        raise invalid(f"`{key}` names `{written}`, which is outside the project", "Use a path below the root.")
    return "" if path == "." else path


def _folders(key: str, value: object) -> tuple[str, ...]:
    return tuple(_inside(key, folder) for folder in _texts(key, value))


def _table(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise invalid(f"`{key}` must be a table", f"Start it with a line `[{key}]`.")
    return value


def _choice(key: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise invalid(f"`{key}` cannot be {value!r}", f"Use one of: {', '.join(choices)}.")
    return value.lower()


def _dialects(key: str, value: object) -> dict[str, str]:
    folders = value if isinstance(value, dict) else {".": value}
    return {_inside(key, folder): _choice(key, name, DIALECTS) for folder, name in folders.items()}


def _schemas(key: str, value: object) -> dict[str, str]:
    for glob, path in _table(key, value).items():
        if not isinstance(path, str):
            raise invalid(f"`{key}.{glob}` must be a path", 'Write it as `"blog/**" = "schemas/post.json"`.')
    return dict(_table(key, value))


def _rules(key: str, value: object) -> dict[str, str]:
    return {rule: _choice(f"{key}.{rule}", level, LEVELS) for rule, level in _table(key, value).items()}


def _sources(key: str, value: object) -> dict[str, Source]:
    return {name.lower(): _source(f"{key}.{name}", entry) for name, entry in _table(key, value).items()}


def _source(key: str, entry: object) -> Source:
    if isinstance(entry, str) and not _GIT_URL.fullmatch(entry):
        return Source(entry.replace("\\", "/"))
    table = {"git": entry} if isinstance(entry, str) else _table(key, entry)
    _only_known(f"{key}.", table, Source._fields)
    url, ref = str(table.get("git", "")), str(table.get("ref", "HEAD"))
    if not _GIT_URL.fullmatch(url):
        raise invalid(f"`{key}.git` is no URL that Sayso fetches", "Use https://, ssh://, user@host:path or file://.")
    if not re.fullmatch(r"\w[\w./@+-]*", ref):
        raise invalid(f"`{key}.ref` cannot be {ref!r}", "Name a branch, a tag or a full commit id.")
    return Source(_inside(f"{key}.folder", str(table.get("folder", ""))), url, ref)


def _text(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise invalid(f"`{key}` must be a text", "Put it in straight quotes.")
    return value


def _path(key: str, value: object) -> str:
    return _inside(key, _text(key, value))


def _number(key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < float("inf"):
        raise invalid(f"`{key}` must be a number from 0 up", "Write it without quotes.")
    return value


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise invalid(f"`{key}` must be true or false", "Write it without quotes.")
    return value


def _duration(key: str, value: object) -> float:
    try:
        return durations.seconds(str(value))
    except ValueError as error:
        raise invalid(f"`{key}` cannot be {value!r}", durations.HINT) from error


def _record(record: Callable[..., Any], **readers: Reader) -> Reader:
    """A reader for a table that has these keys."""

    def read(key: str, value: object) -> Any:
        _only_known(f"{key}.", table := _table(key, value), readers)
        return record(**{name: readers[name](f"{key}.{name}", entry) for name, entry in table.items()})

    return read


def _checks(key: str, value: object) -> dict[str, Check]:
    read = _record(Check, run=_text, cwd=_path, paths=_texts, timeout=_duration)
    tables = {name: entry if isinstance(entry, dict) else {"run": entry} for name, entry in _table(key, value).items()}
    return {name: read(f"{key}.{name}", {"run": None} | table) for name, table in tables.items()}


_READERS: dict[str, Reader] = {
    "kb": _folders,
    "exclude": _texts,
    "dialect": _dialects,
    "generated": _texts,
    "foreign": _texts,
    "schemas": _schemas,
    "rules": _rules,
    "sources": _sources,
    "checks": _checks,
    "consolidate": _record(Consolidation, remote=_text, into=_text, grace=_duration, protected=_texts, caches=_texts),
    "preflight": _record(Preflight, url=_text, terms=_texts, allow=_texts, noindex=_texts, exclude=_texts),
    "guard": _record(
        Guard,
        read=_texts,
        local=_texts,
        productive=_texts,
        destructive=_texts,
        unknown=partial(_choice, choices=("pass", "ask")),
    ),
    "hooks": _flag,
    "risk": _record(
        Risk,
        review=_number,
        block=_number,
        weights=_record(Weights, **dict.fromkeys(Weights._fields, _number)),
        sensitive=_texts,
    ),
    "gate": _record(Gate, approvers=_path, agents=_path, signed_evidence=_flag),
}
