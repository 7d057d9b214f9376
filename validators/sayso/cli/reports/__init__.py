"""The same findings for a person, for GitHub Actions, and for code scanning."""
