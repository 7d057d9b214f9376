"""The ways in which a change to a Java declaration breaks the code that uses it."""
