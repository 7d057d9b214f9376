"""The user's keys: where they are stored, and the log without which none is released."""
