"""The rules that this project consumes from other projects, and whether they have changed."""
