"""Lay out a change for the person who reviews it."""
