"""Looking into a parsed manifest, in which a setting may be missing or of the wrong type."""

from typing import Any


def table_at(settings: object, *keys: str) -> dict[str, Any]:
    """Return the table that the keys lead to, or else an empty one."""
    if not isinstance(settings, dict):
        return {}
    if not keys:
        return settings
    return table_at(settings.get(keys[0]), *keys[1:])
