"""Setting keys in front matter, so that comments, key order and line ends stay as they are."""

import json
import re
from typing import Any

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile
from sayso.documents.knowledge.vocabulary import normal_key
from sayso.markdown import front_matter

Value = Any  # text, a list or a flag

_SAFE_BARE = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)$|[\d._:-]+$|0[xob]|\.(?i:inf|nan)$|[\d.]+e)[\w.][\w./-]*(?: [\w./-]+)*"
)
_KEY = re.compile(r"""([ \t]*)(["']?[\w -]+?["']?[ \t]*:)""")
_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|.)*?([ \t]+#.*)?$""")


def with_keys(
    file: TextFile, path: str, values: dict[str, Value], *, under: str = "", exactly: bool = False
) -> TextFile:
    """The file with these top-level keys set, or those in the table `under`.

    Unless `exactly`, a key that is there in another spelling is the one that is set.
    """
    for key, value in values.items():
        head = front_matter.read(file.text)
        if head.error:
            raise SaysoError(
                "unparsed", f"The front matter of {path} cannot be read: {head.error.message}.", head.error.fix
            )
        table = (head.meta.get(under) or {}) if under else head.meta
        key = next((written for written in table if not exactly and normal_key(written) == normal_key(key)), key)
        value = ", ".join(map(str, value)) if under and isinstance(value, list) else value  # `metadata` holds only text
        if table.get(key) == value:
            continue
        wanted = head.meta | ({under: table | {key: value}} if under else {key: value})
        file = _with_key(file, head, wanted, [under, key] if under else [key])
        result = front_matter.read(file.text)
        if result.meta != wanted:
            message = f"The front matter of {path} is laid out in a way that Sayso cannot edit safely."
            raise SaysoError("uneditable", message, "Give each key a line of its own, and run the command again.")
    return file


def yaml_of(value: Any, *, quoted: bool = False) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(yaml_of, value))}]"
    return (
        value
        if isinstance(value, str) and not quoted and _SAFE_BARE.fullmatch(value)
        else json.dumps(value, ensure_ascii=False)
    )


def _with_key(file: TextFile, head: front_matter.FrontMatter, wanted: dict[str, Any], keys: list[str]) -> TextFile:
    text, lines, newline = file.text, file.lines(), file.newline
    data = text[head.start : head.end]
    value = wanted[keys[0]] if len(keys) == 1 else wanted[keys[0]][keys[1]]
    if not head.body:
        fenced = file._replace(verbatim=f"---{newline}---{newline}{newline}{file.verbatim}")
        return _with_key(fenced, front_matter.read(fenced.text), wanted, keys)
    first = text.count("\n", 0, head.start)
    end = first + len(TextFile(data).lines())
    if head.syntax == "YAML":
        _set_in_yaml(lines, head, keys, value, range(first, end), newline)
    else:
        rewritten = _toml(data, keys[0], wanted[keys[0]]) if head.syntax == "TOML" else _json(data, wanted)
        lines[first:end] = [rewritten.rstrip("\n").replace("\n", newline) + newline]
    return file._replace(verbatim="".join(lines))


def _set_in_yaml(
    lines: list[str], head: front_matter.FrontMatter, keys: list[str], value: Value, span: range, newline: str
) -> None:
    path, nested = "/".join(keys), len(keys) > 1
    if path not in head.lines:
        siblings = [line for key, line in head.lines.items() if key.rpartition("/")[0] == "/".join(keys[:-1])]
        indent = _indent(lines[siblings[0] - 1]) if siblings else "  " * nested
        at, opening = span.stop, [f"{keys[0]}:{newline}"] * nested
        if nested and keys[0] in head.lines:
            at, opening = _end_of(lines, head.lines[keys[0]] - 1, span.stop), []
        lines[at:at] = [*opening, f"{indent}{keys[-1]}: {yaml_of(value, quoted=nested)}{newline}"]
        return
    start = head.lines[path] - 1
    stop, old = _end_of(lines, start, span.stop), head.meta[keys[0]]
    item = re.match(r"[ \t]*- +", lines[head.lines.get(f"{path}/0", start + 1) - 1])
    if item and isinstance(value, list) and isinstance(old, list):
        _set_items(lines, [head.lines[f"{path}/{n}"] - 1 for n in range(len(old))], old, value, item[0], newline)
    elif key := _KEY.match(lines[start]):
        comments = [line for line in lines[start + 1 : stop] if line.lstrip().startswith("#")]
        written = yaml_of(value, quoted=nested or lines[start][key.end() :].lstrip().startswith('"'))
        lines[start:stop] = [f"{key[0]} {written}{_comment(lines[start])}{newline}", *comments]


def _set_items(lines: list[str], rows: list[int], old: list[Any], new: list[Any], dash: str, newline: str) -> None:
    """A list with an item on each line stays one, and an unchanged item keeps its line."""
    lines[rows[-1] + 1 : rows[-1] + 1] = [f"{dash}{yaml_of(item)}{newline}" for item in new[len(old) :]]
    for row, before, after in zip(rows, old, new, strict=False):
        if before != after:
            lines[row] = f"{dash}{yaml_of(after)}{_comment(lines[row])}{newline}"


def _end_of(lines: list[str], start: int, limit: int) -> int:
    """The line after the last one of the value whose key is on `start`."""
    depth, end = len(_indent(lines[start])), start + 1
    for number in range(start + 1, limit):
        content = lines[number].strip()
        if content and not content.startswith("#"):
            if len(_indent(lines[number])) <= depth and not content.startswith(("- ", "]")):
                break
            end = number + 1
    return end


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]


def _comment(line: str) -> str:
    found = _COMMENT.match(line.rstrip("\r\n"))
    return (found and found[1]) or ""


def _toml(data: str, key: str, value: Any) -> str:
    import tomlkit

    table = tomlkit.parse(data)
    table[key] = value
    return tomlkit.dumps(table)


def _json(data: str, wanted: dict[str, Any]) -> str:
    indent = re.search(r'\n([ \t]*)"', data)
    return json.dumps(wanted, ensure_ascii=False, indent=indent[1] if indent else None)
