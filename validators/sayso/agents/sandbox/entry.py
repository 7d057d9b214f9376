"""The script that runs first in a sandbox. It sets the scene, and then becomes the command."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sayso.agents.sandbox import toolchains
from sayso.agents.sandbox.access import Access, without_port
from sayso.agents.sandbox.srt_settings import placeholder_variable

# The launcher gives the sandbox these two descriptors. Until the command starts, standard error is Sayso's to read.
LINE = 3
ERRORS = 4

# `srt` runs this. It waits for the relay to the proxy, reports, and then obeys the script that comes over the line.
# So nothing of the script, and no key, is ever in an argument.
GREETING = f"""
for ((tries = 0; tries < 1000; tries++)); do
  if (: <>"/dev/tcp/127.0.0.1/${{HTTP_PROXY##*:}}") 2>/dev/null; then
    echo >&{LINE} && eval "$(cat <&{LINE})"
    exit
  fi
  sleep 0.01
done
echo 'The relay to the proxy did not start.' >&2
"""

_KEY_FOLDER = "/dev/shm/keys"  # in memory, and private to one sandbox
_HARMLESS_VARIABLES = ("CI", "COLORTERM", "LANG", "LANGUAGE", "LOGNAME", "NO_COLOR", "TERM", "TZ", "USER")
# Not every `LC_` name: SSH passes them all on, so people keep other things in them too.
_LOCALE_VARIABLES = ("LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC", "LC_TIME")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def entry_script(
    command: Sequence[str], folder: Path, access: Access, *, scratch: Path, to_close: Sequence[int]
) -> bytes:
    """Return the script for bash. It writes to the line again just before the command starts."""
    lines = ["set -e", f"cd -- {shlex.quote(str(folder))}", *_key_lines(access)]
    for name, value in _variables(access, scratch).items():
        lines.append(f"export {name}={shlex.quote(value)}")
    lines.append(f"echo >&{LINE}")
    closings = " ".join(f"{descriptor}>&-" for descriptor in {LINE, ERRORS, *to_close})
    lines.append(f"exec 2>&{ERRORS} {closings}")
    lines.append(f"exec -- {shlex.join(command)}")
    return os.fsencode("\n".join(lines))


def _key_lines(access: Access) -> Iterator[str]:
    for key in access.keys:
        if key.url:
            placeholder = placeholder_variable(key.name)
            yield f'export {key.name}="${placeholder}"'
            yield f"unset {placeholder}"
        else:
            file = f"{_KEY_FOLDER}/{key.name}"
            yield f"(umask 077; mkdir -p {_KEY_FOLDER}; printf %s {shlex.quote(key.value)} >{file})"
            yield f"export {key.name}_FILE={file}"


def _variables(access: Access, scratch: Path) -> Mapping[str, str]:
    passed_on = (*_HARMLESS_VARIABLES, *_LOCALE_VARIABLES, *toolchains.FOLDER_VARIABLES)
    variables = {name: value for name, value in os.environ.items() if name in passed_on}
    # A link on the way to a folder may be hidden, although the folder is not.
    folders = [os.path.realpath(folder) if os.path.isabs(folder) else folder for folder in os.get_exec_path()]
    variables["PATH"] = os.pathsep.join(dict.fromkeys(folders))
    # Loopback is the sandbox's own. Only the proxy reaches the machine's, or an allowed host in a private network.
    allowed = {without_port(host).strip("[]") for host in access.all_hosts}
    direct = ",".join(host for host in _LOOPBACK if host not in allowed)
    variables |= {"HOME": str(scratch / "home"), "TMPDIR": str(scratch / "tmp"), "NO_PROXY": direct, "no_proxy": direct}
    variables |= access.variables
    for key in access.bound_keys:
        variables.pop(key.name, None)
    return variables
