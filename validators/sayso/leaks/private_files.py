"""The names of files that are never meant to be published."""

import re

from sayso.base.paths import basename

_PRIVATE_NAME = re.compile(
    r"""
      \.env(?!.*\.(?:example|sample|template|dist)$)(?:\..+)?  # settings, but not a template for them
    | id_(?:rsa|dsa|ecdsa|ed25519)                             # SSH keys
    | \.(?:netrc|pypirc|git-credentials|htpasswd|pgpass|bash_history|zsh_history|DS_Store)
    | .+\.(?:tfstate|kdbx|swp)                                 # from Terraform, KeePass and Vim
    """,
    re.VERBOSE,
)


def is_private_file(path: str) -> bool:
    return bool(_PRIVATE_NAME.fullmatch(basename(path)))
