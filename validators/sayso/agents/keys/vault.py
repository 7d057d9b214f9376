"""The user's keys, by name."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from sayso.agents.keys.key import Key, checked_name
from sayso.agents.keys.stores import AskPassphrase, choose_store
from sayso.base.errors import UsageError
from sayso.base.state import cannot_write, private_folder, state_folder
from sayso.base.stored import parse_stored

FORMAT = 1


class Vault:
    """Reads and changes the keys. Each change reads them first, so what cannot be read is never overwritten."""

    def __init__(self, ask: AskPassphrase) -> None:
        self._store = choose_store(ask)

    @property
    def place(self) -> str:
        return self._store.place

    def keys(self) -> dict[str, Key]:
        text = self._store.read()
        if text is None:
            return {}
        keys = parse_stored(text, FORMAT, _keys_from)
        if keys is not None:
            return keys
        message = f"The keys in {self.place} are damaged, or from a later release."
        raise UsageError("bad-stored-file", message, "Upgrade Sayso. Or remove them there, and set each key again.")

    def named(self, names: Sequence[str]) -> list[Key]:
        """Return the keys with these names."""
        keys = self.keys()
        return [self._one_of(keys, name) for name in dict.fromkeys(names)]

    def set(self, key: Key) -> None:
        with self._changing() as keys:
            keys[key.name] = key

    def remove(self, name: str) -> Key:
        with self._changing() as keys:
            return keys.pop(self._one_of(keys, name).name)

    def _one_of(self, keys: dict[str, Key], name: str) -> Key:
        if checked_name(name) not in keys:
            known = ", ".join(sorted(keys)) or "none"
            fix = f"Add it with `sayso key set {name}`. The keys there are: {known}."
            raise UsageError("no-such-key", f"There is no key `{name}` in {self.place}.", fix)
        return keys[name]

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Key]]:
        from filelock import FileLock

        try:
            with FileLock(private_folder("locks") / "vault.lock"):
                keys = self.keys()
                yield keys
                self._store.write(json.dumps({"version": FORMAT, "keys": [asdict(key) for key in keys.values()]}))
        except OSError as error:
            raise cannot_write(state_folder(), error) from error


def _keys_from(stored: dict[str, Any]) -> dict[str, Key]:
    return {fields["name"]: Key(**fields) for fields in stored["keys"]}
