"""Add to a review what a reviewing agent asks for. Only this needs the base's documents to be indexed."""

from sayso.documents.routing.index import Index, consult_index
from sayso.gate.proposal import Proposal
from sayso.gate.review.agent.base_copy import open_base
from sayso.gate.review.agent.brief import BriefRequest, BriefWriter
from sayso.gate.review.agent.citations import check_findings
from sayso.gate.review.agent.findings import ReviewFinding
from sayso.gate.review.agent.rulebook import Rulebook
from sayso.gate.review.build import Review


def with_brief(proposal: Proposal, review: Review, request: BriefRequest) -> Review:
    """Return an uncut review with a brief, which takes the place of its diffs."""
    with open_base(proposal) as project:

        def write(index: Index) -> Review:
            brief = BriefWriter(proposal, review, Rulebook(proposal, project, index), request).write()
            return _without_diffs(review)._replace(brief=brief)

        return consult_index(project, write)


def with_findings_checked(proposal: Proposal, review: Review, findings: list[ReviewFinding]) -> Review:
    """Return a review with the faults of these findings. A file without a confidence is one too."""
    with open_base(proposal) as project:
        check = consult_index(
            project, lambda index: check_findings(proposal, Rulebook(proposal, project, index), findings)
        )
    unrated = [f"{file.risk.path} has no confidence." for file in review.files if file.agent_confidence is None]
    return review._replace(findings=check._replace(faults=check.faults + unrated))


def _without_diffs(review: Review) -> Review:
    files = [file._replace(diff=[], lines_cut=len(file.diff)) for file in review.files]
    return review._replace(files=files)
