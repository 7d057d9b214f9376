"""How an agent works without a terminal, in a sandbox whose home is empty."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Headless(NamedTuple):
    """What `sayso run` needs to know of an agent. It asks no permission, since the sandbox is its limit."""

    command: Sequence[str]  # it reads the prompt from standard input, and prints lines of JSON
    resume: str  # the word before the id of a conversation to go on with
    session_key: str  # under which a line of its output has that id
    variables: Mapping[str, str]
    usual_key: str  # the variable for the key of the vendor's own service
    usual_url: str
    files: Mapping[str, Mapping[str, Any]] = {}  # settings for its home, by their path there
    last_words: Sequence[str] = ()


def users_variables(*names: str) -> dict[str, str]:
    """Return those of the variables that the user has set. Name only such as choose a model, and hold no secret."""
    return {name: os.environ[name] for name in names if name in os.environ}


def only(settings: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Return a part of the user's settings. The rest stays outside, since it may hold secrets or run programs."""
    return {key: settings[key] for key in keys if key in settings}
