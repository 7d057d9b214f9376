"""Finding the names in documents that this repository once had, and now has not."""
