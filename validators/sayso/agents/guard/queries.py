"""The tier of what a database client is told to run."""

import re

from sayso.agents.guard.arguments import Arguments
from sayso.agents.guard.shell import DYNAMIC
from sayso.agents.guard.tiers import Tier

CLIENTS = ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd", "cqlsh", "mongosh", "mongo")
_LOCAL_CLIENTS = ("sqlite3", "duckdb")

# These are compiled on use, since few commands are database clients.
_OPTION_JOINED_TO_QUERY = r"^-[ce](?=\w+\s)"
_STRING_OR_COMMENT = r"(?s)'(?:[^']|'')*'|--\s[^\n]*|/\*.*?\*/"
_STATEMENT_START = r"(?:^|[;(=)]|^-\w) \s* (?:explain\s+analyze\s+)?"
_DESTROYS = rf"""
      {_STATEMENT_START} (?: drop\s+\w+[\s"`] | truncate\s | delete\s+from\b )
    | {_STATEMENT_START} alter\s [^;]* \bdrop\b (?!\s+(?:not\s+null|default)\b)   # drops more than a column's rule
    | {_STATEMENT_START} update\s+ (?:\S+\s+){{1,3}} set\b (?![^;]*\bwhere\b)     # updates every row
    | \. (?: drop\w* | delete(?:Many|One) | remove ) \(                           # MongoDB
"""
_CHANGES = rf"""
      {_STATEMENT_START} (?:insert|update|merge|replace|create|alter|grant|revoke|copy|call|vacuum) \s
    | \. (?:insert|update|create) \w* \(   # MongoDB
"""
_READS = rf"""
      {_STATEMENT_START} (?: (?:select|with|show|explain|describe)\s | pragma\s+\w+_(?:info|list|check) )
    | {_STATEMENT_START} (?: \\[dl] | \.tables | \.schema | -l$ | --list$ )   # the client's own listings
    | \. (?:find|count) \w* \(                                                # MongoDB
"""


def query_tier(client: str, arguments: list[str], stdin: str) -> Tier:
    """Return the tier of the statements in the client's arguments and on its standard input."""
    texts = [re.sub(_OPTION_JOINED_TO_QUERY, "", argument) for argument in arguments]
    statements = re.sub(_STRING_OR_COMMENT, "''", "\n;".join([*texts, stdin]))
    if _contains(statements, _DESTROYS):
        return Tier.DESTRUCTIVE
    if _contains(statements, _CHANGES):
        return Tier.LOCAL if client in _LOCAL_CLIENTS else Tier.PRODUCTIVE
    flags = Arguments.parse(client, arguments).flags
    runs_a_file = stdin == DYNAMIC or "-f" in flags or "--file" in flags
    if _contains(statements, _READS) and not runs_a_file:
        return Tier.READ
    return Tier.UNKNOWN


def _contains(statements: str, pattern: str) -> bool:
    return bool(re.search(pattern, statements, re.IGNORECASE | re.MULTILINE | re.VERBOSE))
