"""Sphinx sites whose Markdown is read by MyST."""
