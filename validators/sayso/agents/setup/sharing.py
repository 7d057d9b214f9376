"""Our part of a file that others write too: entries in JSON, or a marked block in Markdown and TOML."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from sayso.agents.setup import jsonc
from sayso.agents.vendors import settings
from sayso.base.errors import ParseError, SaysoError
from sayso.base.files import TextFile
from sayso.documents.editing.transaction import Change
from sayso.documents.instructions import block
from sayso.project.installed import Addition, Shared

_HAD_CONTENT = "-"


class SharedFile:
    def __init__(self, change: Change, path: str, known: Shared | None) -> None:
        self._change, self.path = change, path
        self._exists = change.content(path) is not None
        self._file = change.read(path) if self._exists else TextFile("")
        self.text = self._file.verbatim
        was = None if not self._exists else _HAD_CONTENT if self.text.strip() else self.text
        self.record = known if known and self._exists else Shared(was, [], {})

    def json(self) -> jsonc.Node:
        try:
            root = jsonc.parse(self.text if self.text.strip() else "{}")
        except ParseError as error:
            raise self._refusal(f"line {error.line}: {error.message}") from error
        if not isinstance(root.value, dict):
            raise self._refusal("it holds no object")
        return root

    def settings(self) -> dict[str, Any] | None:
        return dict(self.json().value) if self._exists else None

    def toml(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise self._refusal(str(error)) from error

    def hold(self, wanted: Sequence[Addition]) -> None:
        """What a user has written in the place of an entry stays."""
        for outdated in [old for old in self.record.additions if old not in wanted]:
            self._take_out(outdated)
        for addition in wanted:
            self.text = self.text if self.text.strip() else "{}" + self._file.newline
            if not self._has(addition):
                self._put_in(addition)

    def hold_block(self, content: str) -> None:
        content, found = content.replace("\n", newline := self._file.newline), self._block()
        if found:
            self.text = self.text[: found.start()] + content + self.text[found.end() :]
            return
        ends = len(re.findall(r"\r\n?|\n", self.text[len(self.text.rstrip("\r\n")) :]))
        self.record = self.record._replace(padding="\n" * (2 - ends) * bool(self.text))
        self.text += self.record.padding.replace("\n", newline) + content + newline

    def release(self) -> list[Addition]:
        """Take our part out. What someone has changed since is theirs, and is returned."""
        additions = sorted(self.record.additions, key=lambda addition: addition == settings.VERSION)
        kept = [addition for addition in additions if not self._is_needed(addition) and not self._take_out(addition)]
        if self.path.endswith(".toml"):
            kept += self._spare_tables()
        if found := self._block():
            before, after = self.text[: found.start()], self.text[found.end() :].removeprefix(self._file.newline)
            padding = self.record.padding.replace("\n", self._file.newline)
            self.text = before + after.lstrip("\r\n") if after else before.removesuffix(padding)
        return kept

    def save(self) -> None:
        is_bare = self.text.strip() in ("", "{}") and self.record.was != _HAD_CONTENT
        text = self.record.was and self._in_own_line_ends(self.record.was) if is_bare else self.text
        self._change.write(self.path, None if text is None else self._file.encode(text))

    def _is_needed(self, addition: Addition) -> bool:
        """Hooks that someone has added to our file do not load without its version."""
        return addition == settings.VERSION and self.record.was != _HAD_CONTENT and len(self.json().items) > 1

    def _spare_tables(self) -> list[Addition]:
        """Programs that edit TOML write between our markers, and a key after them still belongs to our table."""
        if not (found := self._block()):
            return []
        is_edited = settings.codex_server(self.toml()) not in (None, settings.START)
        _, *lines, _ = found[0].splitlines(keepends=True)
        own = settings.CODEX_SERVER.splitlines()[1:-1]
        if not is_edited and [line.strip() for line in lines[: len(own)]] == own:
            lines = lines[len(own) :]
        if rest := "".join(lines).lstrip("\r\n"):
            self.text = self.text[: found.start()] + rest + self.text[found.end() :].removeprefix(self._file.newline)
        return [Addition(["mcp_servers", "sayso"], None)] * is_edited

    def _in_own_line_ends(self, recorded: str) -> str:
        """Git may have checked the file out with others than it had at the install."""
        ends = set(re.findall(r"\r?\n", self._file.verbatim))
        return re.sub(r"\r?\n", ends.pop(), recorded) if len(ends) == 1 else recorded

    def _block(self) -> re.Match[str] | None:
        found = block.find(self.text)
        if len(block.markers(self.text)) != 2 * bool(found):
            raise self._refusal("its `sayso:begin` and `sayso:end` are no single pair")
        if found and (version := re.search(r"format (\d+)", found[0].partition("\n")[0])) and version[1] != "1":
            raise SaysoError("unparsed", f"The block in {self.path} is from a later release.", "Upgrade Sayso.")
        return found

    def _has(self, addition: Addition) -> bool:
        node = self.json().at(addition.at)
        if not node or not addition.is_item:
            return bool(node)
        if isinstance(addition.value, str):
            return any(item.value == addition.value for item in node.items)
        return any(re.search(r"sayso\S* hook\b", str(item.value)) for item in node.items)

    def _put_in(self, addition: Addition) -> None:
        keys, root = addition.at, self.json()
        depth, container = next((n, node) for n in range(len(keys), -1, -1) if (node := root.at(keys[:n])))
        if not isinstance(container.value, list if depth == len(keys) else dict):
            raise self._refusal(f"`{'.'.join(keys[:depth])}` is not what the agent expects there")
        value = [addition.value] if addition.is_item and depth < len(keys) else addition.value
        for key in reversed(keys[depth + 1 :]):
            value = {key: value}
        made = ("/".join(keys[:end]) for end in range(depth + 1, len(keys) + addition.is_item))
        self.record.containers.update(dict.fromkeys(made))
        if not container.items:
            self.record.containers.setdefault("/".join(keys[:depth]), jsonc.inside(self.text, container))
        self.text = jsonc.append(self.text, container, keys[depth] if depth < len(keys) else None, value)
        self.record.additions.extend([addition] * (addition not in self.record.additions))

    def _take_out(self, addition: Addition) -> bool:
        self.record.additions.remove(addition)
        keys = addition.at if addition.is_item else addition.at[:-1]
        if not (found := self.json().at(addition.at)):
            return True
        node = next(
            (one for one in (found.items if addition.is_item else [found]) if one.value == addition.value), None
        )
        if not node:
            return not self._has(addition)
        self._remove(keys, node)
        return True

    def _remove(self, keys: list[str], node: jsonc.Node) -> None:
        """And then each container that is left empty, if we made it."""
        self.text = jsonc.remove(self.text, self._container(keys), node)
        container, place = self._container(keys), "/".join(keys)
        if container.items or place not in self.record.containers:
            return
        original, left = self.record.containers.pop(place), jsonc.inside(self.text, container)
        if original is None and not left.strip():
            self._remove(keys[:-1], container)
        elif original is not None and left.split() == original.split():
            original = self._in_own_line_ends(original)
            self.text = self.text[: container.start + 1] + original + self.text[container.end - 1 :]

    def _container(self, keys: list[str]) -> jsonc.Node:
        found = self.json().at(keys)
        assert found
        return found

    def _refusal(self, reason: str) -> SaysoError:
        message = f"{self.path} cannot be edited: {reason}. Nothing was changed."
        return SaysoError("unparsed", message, "Repair that file, and run the command again.")
