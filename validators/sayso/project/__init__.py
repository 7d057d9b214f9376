"""A project: its settings, its files, and the cached facts of its pages."""
