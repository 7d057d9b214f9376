"""Every link in a project, and where it leads."""
