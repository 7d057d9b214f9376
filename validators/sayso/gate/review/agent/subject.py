"""Put into words what a change to one file is about, so that it can be routed like a task."""

import re
from collections import Counter

from sayso.gate.proposal import Proposal
from sayso.git.patches import Patch

_NAME = re.compile(r"[^\W\d]\w{2,60}")
_MOST_NAMES = 40
_MOST_COMMITS = 3
_LONGEST_SUBJECTS = 200  # characters


def describe_change(patch: Patch, messages: list[str]) -> str:
    """Return the subjects of the latest commits to the file, and the words that its changed lines use most.

    Code often shares no word with the decision behind it, where a commit's subject does.
    """
    headers = [line for line in patch.lines if line.startswith("@@")]  # they name the enclosing definition
    counts = Counter(name for line in headers + patch.added + patch.removed for name in _NAME.findall(line))
    names = [name for name, _ in counts.most_common(_MOST_NAMES)]
    subjects = " ".join(message.partition("\n")[0] for message in messages[:_MOST_COMMITS])
    return " ".join([subjects[:_LONGEST_SUBJECTS], *names])


def commit_messages(proposal: Proposal, patch: Patch) -> list[str]:
    """Return the messages of the change's commits to a file, the latest first."""
    options = ("--no-commit-header", "--no-merges", "--format=%B%x00")
    commits = f"{proposal.merge_base}..HEAD"
    output = proposal.repository.text("rev-list", *options, commits, "--", patch.new.path)
    return [message.strip() for message in output.split("\0")[:-1]]
