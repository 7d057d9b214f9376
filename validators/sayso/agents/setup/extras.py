"""The optional parts of Sayso."""

from importlib.util import find_spec
from typing import NamedTuple


class Extra(NamedTuple):
    """An optional part of Sayso."""

    module: str  # one that is there only with the extra
    purpose: str

    @property
    def is_installed(self) -> bool:
        return find_spec(self.module) is not None


EXTRAS = {
    "agents": Extra("nacl", "keys, and the team's messages"),
    "code": Extra("tree_sitter_bash", "the guard, and surfaces other than Python's"),
    "mcp": Extra("mcp", "the MCP server"),
    "site": Extra("material", "the site"),
}
