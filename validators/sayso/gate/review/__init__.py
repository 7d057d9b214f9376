"""Lay out a change for the person or the agent who reviews it."""
