"""mdBook sites."""
