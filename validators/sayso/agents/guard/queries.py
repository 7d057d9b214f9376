"""The tier of what a database client is told to run."""

import re

from sayso.agents.guard.arguments import Arguments
from sayso.agents.guard.shell import DYNAMIC

CLIENTS = ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd", "cqlsh", "mongosh", "mongo")

_ON_THIS_MACHINE = ("sqlite3", "duckdb")
_QUOTED_OR_COMMENT = re.compile(r"'(?:[^']|'')*'|--\s[^\n]*|/\*.*?\*/", re.DOTALL)
_FLAGS = re.IGNORECASE | re.MULTILINE
_START = r"(?:^|[;(=)]|^-\w)\s*(?:explain\s+analyze\s+)?"
_DESTROYS = (
    rf"{_START}(?:drop\s+\w+[\s\"`]|truncate\s|delete\s+from\b)"
    rf"|{_START}alter\s[^;]*\bdrop\b(?!\s+(?:not\s+null|default)\b)"
    rf"|{_START}update\s+(?:\S+\s+){{1,3}}set\b(?![^;]*\bwhere\b)|\.(?:drop\w*|delete(?:Many|One)|remove)\("
)
_CHANGES = (
    rf"{_START}(?:insert|update|merge|replace|create|alter|grant|revoke|copy|call|vacuum)\s"
    r"|\.(?:insert|update|create)\w*\("
)
_READS = (
    rf"{_START}(?:(?:select|with|show|explain|describe)\s|pragma\s+\w+_(?:info|list|check)|"
    r"\\[dl]|\.tables|\.schema|-l$|--list$)|\.(?:find|count)\w*\("
)


def tier_of(client: str, arguments: list[str], stdin: str) -> str:
    texts = (re.sub(r"^-[ce](?=\w+\s)", "", argument) for argument in arguments)
    text = _QUOTED_OR_COMMENT.sub("''", "\n;".join([*texts, stdin]))
    if re.search(_DESTROYS, text, _FLAGS):
        return "destructive"
    if re.search(_CHANGES, text, _FLAGS):
        return "local" if client in _ON_THIS_MACHINE else "productive"
    runs_a_file = stdin == DYNAMIC or not {"-f", "--file"}.isdisjoint(Arguments.of(client, arguments).flags)
    return "read" if re.search(_READS, text, _FLAGS) and not runs_a_file else "unknown"
