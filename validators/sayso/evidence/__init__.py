"""Running things, so that what is said of them is observed."""
