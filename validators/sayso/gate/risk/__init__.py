"""How risky a change is, and which facts force a review."""
