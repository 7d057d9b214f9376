"""Reading a shell script, and rewriting it so that a failure anywhere in it fails it."""
