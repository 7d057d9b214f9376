"""The one way in which Sayso changes a user's files: under a lock, with a journal, and whole or not at all."""
