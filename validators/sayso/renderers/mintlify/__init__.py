"""Mintlify sites."""
