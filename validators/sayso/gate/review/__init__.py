"""A change laid out for the person who reviews it."""
