"""Starlight sites."""
