"""Show whether a test guards a fix: the same test must fail without the fix, and pass with it."""

from sayso.evidence.prove.proving import prove
from sayso.evidence.prove.records import Proof, ProofCommand, ProofSide

__all__ = ["Proof", "ProofCommand", "ProofSide", "prove"]
