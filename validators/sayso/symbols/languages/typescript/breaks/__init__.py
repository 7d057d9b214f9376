"""The ways in which a change to a TypeScript declaration breaks the code that uses it."""
