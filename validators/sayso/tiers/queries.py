"""The tier of what a database client is told to run."""

import re

CLIENTS = ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd", "cqlsh", "mongosh", "mongo")

_ON_THIS_MACHINE = ("sqlite3", "duckdb")
_QUOTED_OR_COMMENT = re.compile(r"'(?:[^']|'')*'|--\s[^\n]*|/\*.*?\*/", re.DOTALL)
_FLAGS = re.IGNORECASE | re.MULTILINE
_START = r"(?:^|[;(=)]|^-\w)\s*(?:explain\s+analyze\s+)?"
_DESTROYS = (
    rf"{_START}(?:drop\s+\w+\s|truncate\s|delete\s+from\b|alter\s[^;]*\bdrop\b)"
    rf"|{_START}update\s+\S+\s+set\b(?![^;]*\bwhere\b)|\.(?:drop\w*|delete(?:Many|One)|remove)\("
)
_CHANGES = (
    rf"{_START}(?:insert|update|merge|replace|create|alter|grant|revoke|copy|call|vacuum)\s"
    r"|\.(?:insert|update|create)\w*\("
)
_READS = (
    rf"{_START}(?:(?:select|with|show|explain|describe)\s|\\[dl]|\.tables|\.schema|-l$|--list$)|\.(?:find|count)\w*\("
)


def tier_of(client: str, texts: list[str]) -> str:
    text = _QUOTED_OR_COMMENT.sub("''", "\n;".join(texts))
    if re.search(_DESTROYS, text, _FLAGS):
        return "destructive"
    if re.search(_CHANGES, text, _FLAGS):
        return "local" if client in _ON_THIS_MACHINE else "productive"
    runs_a_file = not {"-f", "--file"}.isdisjoint(texts)
    return "read" if re.search(_READS, text, _FLAGS) and not runs_a_file else "unknown"
