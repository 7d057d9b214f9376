"""Comparing Python declarations. Their annotations do not run, so only a clear conflict between two is a break."""
