"""The rules that `sayso preflight` runs."""
