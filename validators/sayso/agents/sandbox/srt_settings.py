"""Sayso's rules, in the form that `srt` takes."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sayso.agents.sandbox import authorities
from sayso.agents.sandbox.access import Access, without_port
from sayso.agents.sandbox.errors import NoSandbox
from sayso.agents.sandbox.view import View

_WILDCARD = re.compile(r"[][*?]")
_OPEN_BY_DEFAULT = Path("/tmp/claude")  # `srt` lets every sandbox write there


def placeholder_variable(key_name: str) -> str:
    """Return the variable in which `srt` masks a key. Under its own name, it might mean something to Node."""
    return f"SAYSO_PLACEHOLDER_{key_name}"


def settings_for(view: View, access: Access, *, scratch: Path, sockets: Path) -> dict[str, Any]:
    """Return the settings of one sandbox. They hold no value of a key."""
    settings: dict[str, Any] = {
        "network": {"allowedDomains": access.all_hosts, "deniedDomains": []},
        "filesystem": {
            "denyRead": _patterns(view.hidden),
            "allowRead": _patterns([*view.readable, sockets]),
            "allowWrite": _exact([view.top, scratch]),
            "denyWrite": _exact([*view.protected, _OPEN_BY_DEFAULT]),
        },
    }
    servers = {key.name: str(key.url).split("://") for key in access.bound_keys}
    if not servers:
        return settings

    variables = []
    for name, (_scheme, address) in servers.items():
        host = without_port(address).strip("[]")
        variables.append({"name": placeholder_variable(name), "mode": "mask", "injectHosts": [host]})
    schemes = {scheme for scheme, _address in servers.values()}
    settings["credentials"] = {"envVars": variables, "allowPlaintextInject": "http" in schemes}
    if "https" in schemes:
        bound_hosts = [without_port(address) for _scheme, address in servers.values()]
        settings["network"]["tlsTerminate"] = {
            "excludeDomains": _hosts_apart_from(access.hosts, bound_hosts),
            "extraCaCertPaths": authorities.files(),
        }
    return settings


def _hosts_apart_from(hosts: Iterable[str], bound_hosts: list[str]) -> list[str]:
    """Return the hosts that get no key. The proxy has no reason to open their connections."""
    names = {without_port(host) for host in hosts}
    return sorted(name for name in names if not any(bound.endswith(name.lstrip("*")) for bound in bound_hosts))


def _patterns(paths: Iterable[Path]) -> list[str]:
    """`srt` reads these as globs, and has no escape. So a folder such as `[id]` is matched by `?id?`."""
    return sorted(_WILDCARD.sub("?", str(path)) for path in paths)


def _exact(paths: Iterable[Path]) -> list[str]:
    """`srt` drops such a path without a word if it looks like a glob."""
    names = sorted(map(str, paths))
    for name in names:
        if _WILDCARD.search(name):
            raise NoSandbox(f"`srt` cannot make a rule for {name}.", "Give it a path without `[`, `]`, `*` and `?`.")
    return names
