"""The ways in which a change to a Go declaration breaks the code that uses it."""
