"""Run checks, proofs and baselines, so that what is claimed about the code has been observed."""
