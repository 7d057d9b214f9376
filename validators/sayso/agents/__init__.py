"""Sayso inside coding agents: installing it there, and seeing what will load."""
