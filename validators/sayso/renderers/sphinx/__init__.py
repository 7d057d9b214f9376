"""Sphinx sites."""
