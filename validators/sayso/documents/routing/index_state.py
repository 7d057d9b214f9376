"""What an index says of itself: which code built it, and from what."""

import sqlite3


def read_state(connection: sqlite3.Connection, key: str) -> object:
    """Return a value from the table `state`, or None if there is no such value or table."""
    has_table = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone()
    if not has_table:
        return None
    row = connection.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def write_state(connection: sqlite3.Connection, key: str, value: str | None) -> None:
    connection.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, value])
