"""Setting keys in front matter, so that comments, key order and line ends stay as they are."""

import json
import re
from collections.abc import Iterable
from typing import Any

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import fold, normal_key
from sayso.markdown import front_matter
from sayso.markdown.front_matter import FrontMatter

Value = Any  # text, a list or a flag

# Text that every YAML reader takes for text even without quotes.
_SAFE_WITHOUT_QUOTES = re.compile(
    r"""
    (?!
        (?i:y|n|yes|no|on|off|true|false|null)$
        | [\d._:-]+$                                # a number, a date or a time
        | 0[xob]                                    # a number in another base
        | \.(?i:inf|nan)$
        | [\d.]+e                                   # a number with an exponent
    )
    [\w.][\w./-]*(?:[ ][\w./-]+)*
    """,
    re.VERBOSE,
)
_KEY_AND_COLON = re.compile(r"""[ \t]*+["']?[\w -]++["']?[ \t]*+:""")
_LIST_DASH = re.compile(r"[ \t]*- +")
_LINE_WITH_COMMENT = re.compile(
    r"""
    (?:
        "(?:\\.|[^"\\])*+" | '[^']*+'   # in quotes, a hash sign starts no comment
        | [ \t]++(?!\#)
        | \\" | [^ \t]
    )*+
    (?P<comment>.*)
    """,
    re.VERBOSE,
)
_NESTED_INDENT = "  "


def with_keys(
    file: TextFile, path: str, values: dict[str, Value], *, under: str = "", exactly: bool = False
) -> TextFile:
    """Return the file with these keys set, at the top level or in the table `under`.

    Unless `exactly`, a key that is there in another spelling is the one that is set.
    """
    for key, value in values.items():
        head = _read_front_matter(file, path)
        table = head.meta
        if under:
            table = head.meta.get(under) or {}
        if not isinstance(table, dict):
            message = f"The `{under}` of {path} is no set of keys, so Sayso cannot add to it."
            raise SaysoError("uneditable", message, f"Put each key under `{under}:` on an indented line of its own.")
        if not exactly:
            key = _spelling_in(table, key)
        if under and isinstance(value, list):
            value = ", ".join(map(str, value))  # `metadata` holds only text
        if table.get(key) == value:
            continue

        expected = table | {key: value}
        if under:
            expected = head.meta | {under: expected}
        file = _with_key(file, head, under=under, key=key, value=value, expected=expected)
        if front_matter.read(file.text).meta != expected:
            message = f"The front matter of {path} is laid out in a way that Sayso cannot edit safely."
            raise SaysoError("uneditable", message, "Give each key a line of its own, and run the command again.")
    return file


def with_key_renamed(file: TextFile, path: str, key: str, new_key: str) -> TextFile:
    """Return the file with a key at the top level under another name. Its value stays as it is written."""
    head = _read_front_matter(file, path)
    written = _spelling_in(head.meta, key)
    expected = dict(head.meta)
    expected[new_key] = expected.pop(written, None)

    lines = file.lines()
    first_row = file.text.count("\n", 0, head.start)
    last_row = file.text.count("\n", 0, head.end)
    key_at_start = re.compile(rf"""^(\s*["']?){re.escape(written)}(?=["']?\s*[:=])""")
    for row, line in enumerate(lines[first_row : last_row + 1], start=first_row):
        if key_at_start.match(line):
            renamed_line = key_at_start.sub(rf"\g<1>{new_key}", line)
            renamed = file._replace(verbatim="".join([*lines[:row], renamed_line, *lines[row + 1 :]]))
            if front_matter.read(renamed.text).meta == expected:
                return renamed
    message = f"The front matter of {path} is laid out in a way that Sayso cannot edit safely."
    raise SaysoError("uneditable", message, f"Rename `{written}` to `{new_key}` yourself.")


def key_with_items(document: Document, key: str, items: list[str]) -> dict[str, Value]:
    """Return a key with the items that it lacks added, or nothing if it lacks none."""
    present = document.items(key)
    folded = {fold(item) for item in present}
    missing = [item for item in items if fold(item) not in folded]
    if not missing:
        return {}

    # The items that it has stay as they are written, so that a number stays a number.
    written = document.values.get(key)
    if isinstance(written, list) and len(written) == len(present):
        return {key: written + missing}
    return {key: present + missing}


def yaml_of(value: Any, *, quoted: bool = False) -> str:
    """Return a value as YAML on one line. Text gets quotes if it needs them, or if `quoted` asks for them."""
    if isinstance(value, list):
        return f"[{', '.join(map(yaml_of, value))}]"
    if isinstance(value, str) and not quoted and _SAFE_WITHOUT_QUOTES.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)


def _read_front_matter(file: TextFile, path: str) -> FrontMatter:
    head = front_matter.read(file.text)
    if head.error:
        message = f"The front matter of {path} cannot be read: {head.error.message}."
        raise SaysoError("unparsed", message, head.error.fix)
    return head


def _spelling_in(written_keys: Iterable[str], key: str) -> str:
    for written in written_keys:
        if normal_key(written) == normal_key(key):
            return written
    return key


def _with_key(
    file: TextFile, head: FrontMatter, *, under: str, key: str, value: Value, expected: dict[str, Any]
) -> TextFile:
    """Return the file with one key set. `expected` is all that its front matter should then hold."""
    newline = file.newline
    if not head.body_start:
        file = file._replace(verbatim=f"---{newline}---{newline}{newline}{file.verbatim}")
        head = front_matter.read(file.text)

    lines = file.lines()
    data = file.text[head.start : head.end]
    start = file.text.count("\n", 0, head.start)
    end = start + len(TextFile(data).lines())
    if head.syntax == "YAML":
        _YamlEditor(lines, head, end=end, newline=newline).set(key, value, under=under)
    else:
        if head.syntax == "TOML":
            top_key = under or key
            rewritten = _toml_with(data, top_key, expected[top_key])
        else:
            rewritten = _json_like(data, expected)
        lines[start:end] = [rewritten.rstrip("\n").replace("\n", newline) + newline]
    return file._replace(verbatim="".join(lines))


class _YamlEditor:
    """Sets one key by changing a file's lines in place. A row is an index into those lines."""

    def __init__(self, lines: list[str], head: FrontMatter, *, end: int, newline: str) -> None:
        self._lines = lines
        self._meta = head.meta
        self._rows = {key_path: line - 1 for key_path, line in head.lines.items()}  # by paths such as `topics/0`
        self._end = end  # the row of the closing fence
        self._newline = newline

    def set(self, key: str, value: Value, *, under: str) -> None:
        key_path = f"{under}/{key}" if under else key
        if key_path not in self._rows:
            self._add(key, value, under=under)
            return

        row = self._rows[key_path]
        old = self._meta[under or key]
        first_item_row = self._rows.get(f"{key_path}/0", row)
        dash = _LIST_DASH.match(self._lines[first_item_row])
        if dash and isinstance(value, list) and isinstance(old, list):
            self._replace_items(key_path, old=old, new=value, dash=dash[0])
        else:
            self._replace_value(row, value, quoted=bool(under))

    def _add(self, key: str, value: Value, *, under: str) -> None:
        """Add a key at the end of its table, which is created if it is missing."""
        line = f"{self._indent_in(under)}{key}: {yaml_of(value, quoted=bool(under))}{self._newline}"
        if not under:
            self._lines.insert(self._end, line)
        elif under in self._rows:
            self._lines.insert(self._end_of_value(self._rows[under]), line)
        else:
            self._lines[self._end : self._end] = [f"{under}:{self._newline}", line]

    def _replace_value(self, row: int, value: Value, *, quoted: bool) -> None:
        """Put a key's new value on the key's own line. Comments within the old value are kept."""
        line = self._lines[row]
        key = _KEY_AND_COLON.match(line)
        if not key:
            return  # the caller finds the front matter unchanged, and refuses
        was_quoted = line[key.end() :].lstrip().startswith('"')
        written = yaml_of(value, quoted=quoted or was_quoted)
        end = self._end_of_value(row)
        comments = [other for other in self._lines[row + 1 : end] if other.lstrip().startswith("#")]
        self._lines[row:end] = [f"{key[0]} {written}{_trailing_comment(line)}{self._newline}", *comments]

    def _replace_items(self, key_path: str, *, old: list[Any], new: list[Any], dash: str) -> None:
        """Change a list with an item on each line. It stays such a list, and an unchanged item keeps its line."""
        rows = [self._rows[f"{key_path}/{index}"] for index in range(len(old))]
        end = rows[-1] + 1
        added = new[len(old) :]
        self._lines[end:end] = [f"{dash}{yaml_of(item)}{self._newline}" for item in added]
        for row, old_item, new_item in zip(rows, old, new, strict=False):
            if old_item != new_item:
                comment = _trailing_comment(self._lines[row])
                self._lines[row] = f"{dash}{yaml_of(new_item)}{comment}{self._newline}"

    def _indent_in(self, table: str) -> str:
        """Return the indentation of the keys in a table, or at the top level if `table` is empty."""
        for key_path, row in self._rows.items():
            parent_path, _, _ = key_path.rpartition("/")
            if parent_path == table:
                return _indent(self._lines[row])
        return _NESTED_INDENT if table else ""

    def _end_of_value(self, key_row: int) -> int:
        """Return the row after the last one of the value whose key is in `key_row`."""
        key_depth = len(_indent(self._lines[key_row]))
        end = key_row + 1
        for row in range(key_row + 1, self._end):
            line = self._lines[row]
            content = line.strip()
            if not content or content.startswith("#"):
                continue
            continues_value = len(_indent(line)) > key_depth or content.startswith(("- ", "]"))
            if not continues_value:
                break
            end = row + 1
        return end


def _indent(line: str) -> str:
    width = len(line) - len(line.lstrip(" "))
    return line[:width]


def _trailing_comment(line: str) -> str:
    """Return the comment at the end of a line with the spaces before it, or nothing."""
    match = _LINE_WITH_COMMENT.match(line.rstrip("\r\n"))
    if not match:
        return ""
    return match["comment"]


def _toml_with(data: str, key: str, value: Any) -> str:
    import tomlkit

    table = tomlkit.parse(data)
    table[key] = value
    return tomlkit.dumps(table)


def _json_like(data: str, values: dict[str, Any]) -> str:
    """Return `values` as JSON that is indented as `data` is."""
    first_key = re.search(r'\n(?P<indent>[ \t]*)"', data)
    indent = first_key["indent"] if first_key else None
    return json.dumps(values, ensure_ascii=False, indent=indent)
