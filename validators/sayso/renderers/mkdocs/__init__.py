"""MkDocs sites."""
