"""The trust gate."""
