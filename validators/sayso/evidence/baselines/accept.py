"""Accept a deliberate break of a baseline."""

from sayso.base.errors import UsageError
from sayso.base.wording import did_you_mean
from sayso.evidence.baselines import invariants
from sayso.evidence.baselines.changes import AcceptedBreak
from sayso.evidence.baselines.compare import compare_with_baselines
from sayso.evidence.baselines.file import require_baseline, stored_bytes, write_baseline
from sayso.project.project import Project


def accept_break(
    project: Project, name: str, subject: str, reason: str, *, dry_run: bool = False
) -> list[AcceptedBreak]:
    """Store in a baseline that the open breaks of `subject` are deliberate, and return them."""
    if not reason.strip():
        raise UsageError("usage", "The reason is empty.", "Say why the break is right, and what callers must do.")
    baseline = require_baseline(project, name)
    old_bytes = stored_bytes(project, name)
    changes = [change for change in compare_with_baselines(project, [name]).changes if change.is_acceptable]
    # An invariant is broken only through its guard, so the guard's break is the one to accept.
    acceptable = [change for change in changes if not change.subject.startswith(invariants.SUBJECT_PREFIX)]
    accepted = [
        AcceptedBreak(
            subject=subject, before=change.before, after=change.after, reason=reason.strip(), digest=change.digest
        )
        for change in acceptable
        if change.subject == subject
    ]
    if not accepted:
        subjects = [change.subject for change in acceptable]
        fix = did_you_mean(subject, subjects, "`sayso baseline compare` shows the subjects.")
        raise UsageError("usage", f"`{subject}` is no open break of the baseline `{name}`.", fix)
    if baseline.version == 1:  # the release that wrote it must still read it
        accepted = [entry._replace(digest=None) for entry in accepted]
    if not dry_run:
        baseline = baseline._replace(accepted=[*baseline.accepted, *accepted])
        write_baseline(project, name, baseline, replacing=old_bytes)
    return accepted
