"""Why a workspace stays."""

from typing import NamedTuple


class Reason(NamedTuple):
    code: str
    text: str
