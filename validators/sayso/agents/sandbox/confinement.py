"""Running a command in a sandbox, and leaving nothing of the sandbox behind."""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sayso.agents.sandbox import links
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.launching import Streams, launched
from sayso.agents.sandbox.plan import Place, Plan
from sayso.agents.sandbox.requirements import require_programs
from sayso.agents.sandbox.stand_ins import standing_in
from sayso.agents.sandbox.view import view_of

# A line of `srt`'s names either HOST:PORT, or a request with its URL.
_REFUSAL = re.compile(r"deny (?:network-outbound|http-request \S+) (?P<host>(?:\w+://)?[^/\s]+)\S* \((?P<reason>.*)\)")
_USUAL_REASON = "host is not on the allow list"


@dataclass
class Confined:
    """A command in a sandbox. The lists are filled when the sandbox has ended."""

    launcher: "subprocess.Popen[bytes]"  # it exits with the command's code
    refused: list[str] = field(default_factory=list)  # hosts, with the reason if it is not the usual one
    restored_links: list[str] = field(default_factory=list)


@contextmanager
def confined(command: Sequence[str], place: Place, access: Access, streams: Streams) -> Iterator[Confined]:
    """Start a command under rules that are made now, or raise `NoSandbox`. When the block ends, so does all inside."""
    srt = require_programs(place.safe_path)
    view = view_of(place.top, place.root, place.folder, access.readable)
    protected_links = links.links_among(view.top, view.protected)
    # The path of a socket may have 108 bytes, which rules out the state folder and TMPDIR.
    with tempfile.TemporaryDirectory(prefix="sayso-", dir="/tmp") as outer, standing_in(view.top, view.protected):
        plan = Plan(place=place, view=view, access=access, links=protected_links, outer_folder=Path(outer))
        try:
            with launched(srt, plan, command, streams) as launcher:
                running = Confined(launcher)
                yield running
        finally:
            restored_links = links.restore(protected_links)
        running.restored_links = restored_links
        running.refused = _refusals(plan.refusals_file)


def _refusals(file: Path) -> list[str]:
    """Return each host that the proxy refused, once."""
    if not file.exists():
        return []
    refused = []
    for host, reason in _REFUSAL.findall(file.read_text(errors="replace")):
        refused.append(host if reason == _USUAL_REASON else f"{host} ({reason})")
    return list(dict.fromkeys(refused))
