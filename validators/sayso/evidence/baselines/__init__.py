"""Store what some code offers and does in a baseline, and compare with it after a change."""
