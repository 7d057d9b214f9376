"""Sayso inside coding agents: installing it there, answering their hooks, and judging their commands."""
