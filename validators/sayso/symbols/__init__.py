"""The public surface of code, and whether a change to it breaks a caller."""
