"""The public surface of Java code."""
