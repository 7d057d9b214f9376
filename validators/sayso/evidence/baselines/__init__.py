"""A record of what code offers and does, and the comparison with it after a change."""
