"""Run the declared checks, and tell whether each has passed on exactly this content."""

from sayso.evidence.verify.checks import Checks, select_checks
from sayso.evidence.verify.status import CheckState, CheckStatus, Verification

__all__ = ["CheckState", "CheckStatus", "Checks", "Verification", "select_checks"]
