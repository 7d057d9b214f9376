"""Which permission tier a shell command belongs to."""
