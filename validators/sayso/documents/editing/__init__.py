"""Changing a project's files: all of a change or none of it, and each file saved the way it was."""
