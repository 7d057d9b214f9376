"""Why a workspace stays."""

from typing import NamedTuple


class Reason(NamedTuple):
    """One reason to keep a workspace: a stable code for programs, and a text for people."""

    code: str
    text: str
