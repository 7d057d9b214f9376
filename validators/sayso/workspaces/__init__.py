"""Branches and worktrees: which are integrated, which may go, and taking those away so that they can come back."""
