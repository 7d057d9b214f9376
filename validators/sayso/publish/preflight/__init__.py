"""Checking a built site or an unpacked release before it is published."""
