"""The public surface of Python code."""
