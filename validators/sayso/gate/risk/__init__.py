"""Score the risk of a change, and find what forces a review of it."""
