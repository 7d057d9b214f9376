"""The public surface of TypeScript and JavaScript code."""
