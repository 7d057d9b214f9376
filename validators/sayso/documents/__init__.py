"""Reading, checking, routing and editing the Markdown documents of a project."""
