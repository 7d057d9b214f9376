"""Put into words what a change to one file is about, so that it can be routed like a task."""

import re
from collections import Counter

from sayso.gate.proposal import Proposal
from sayso.git.patches import Patch

_NAME = re.compile(r"[^\W\d]\w{2,60}")
_MOST_NAMES = 40
_MOST_COMMITS = 3
_LONGEST_SUBJECTS = 200  # characters


def describe_change(proposal: Proposal, patch: Patch) -> str:
    """Return the subjects of the latest commits to the file, and the words that its changed lines use most.

    Code often shares no word with the decision behind it, where a commit's subject does.
    """
    headers = [line for line in patch.lines if line.startswith("@@")]  # they name the enclosing definition
    counts = Counter(name for line in headers + patch.added + patch.removed for name in _NAME.findall(line))
    names = [name for name, _ in counts.most_common(_MOST_NAMES)]
    return " ".join([_commit_subjects(proposal, patch.new.path), *names])


def _commit_subjects(proposal: Proposal, path: str) -> str:
    options = ("--no-merges", "--format=%s", f"--max-count={_MOST_COMMITS}")
    commits = f"{proposal.merge_base}..HEAD"
    lines = proposal.repository.lines("rev-list", "--no-commit-header", *options, commits, "--", path)
    return " ".join(lines)[:_LONGEST_SUBJECTS]
