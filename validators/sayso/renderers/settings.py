"""The settings of a generator, where some may be code whose value only a run would tell."""

from collections.abc import Mapping
from typing import Any, TypeVar

from sayso.renderers.contract import StatedSettings

T = TypeVar("T")


class GeneratorSettings:
    """The values read from one configuration file. Those stated for it in `sayso.toml` take their place."""

    def __init__(self, file: str, values: Mapping[str, Any], stated: StatedSettings) -> None:
        self.file = file
        self._values = {**values, **stated.get(file, {})}
        self.unknown: set[str] = set()  # the names that were asked for, and whose value is code

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def get(self, name: str, default: T) -> T:
        """Return a setting that has the type of its default. Any other value is noted as unknown."""
        value = self._values.get(name)
        if value is None:
            return default
        if not isinstance(value, type(default)):
            self.unknown.add(name)
            return default
        return value

    def items(self, name: str) -> list[Any]:
        """Return a setting that is a list."""
        return self.get(name, [])

    def table(self, name: str) -> dict[str, Any]:
        """Return a setting that has keys of its own."""
        return self.get(name, {})

    def texts(self, name: str) -> list[str]:
        """Return the texts in a list. If it holds anything else too, it is noted as unknown."""
        items = self.items(name)
        texts = [str(item) for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            self.unknown.add(name)
        return texts


def how_to_state(file: str, name: str) -> str:
    """Return the advice that goes with links which are unchecked because a setting is code."""
    return f"`{name}` in {file} is code, which Sayso does not run. State its value {where_to_state(file)}."


def where_to_state(file: str) -> str:
    """Return the words that say where the settings of a configuration file are stated."""
    return f'in sayso.toml, under `[generator."{file}"]`'
