"""Skills, and what each coding agent loads."""
