"""The certificate authorities that the user has added, without which TLS fails behind a company's proxy."""

import os
from collections.abc import Collection
from pathlib import Path

_VARIABLES = (
    "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "PIP_CERT",
    "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO",
)  # fmt: skip


def files() -> list[str]:
    """Return the files of authorities that the user's variables name."""
    return sorted({path for path in _variables().values() if os.path.isfile(path)})


def visible_variables(hidden: Collection[Path]) -> dict[str, str]:
    """Return the variables whose file a command can read. With a missing one, it would trust nobody."""
    return {name: path for name, path in _variables().items() if not set(Path(path).resolve().parents) & set(hidden)}


def _variables() -> dict[str, str]:
    return {name: os.environ[name] for name in _VARIABLES if os.path.isabs(os.environ.get(name, ""))}
