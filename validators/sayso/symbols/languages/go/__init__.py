"""The public surface of Go code."""
