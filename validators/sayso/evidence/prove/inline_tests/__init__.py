"""Tests that live in the file that they test, such as Rust's `#[cfg(test)]` modules and doctests."""

from sayso.evidence.prove.inline_tests.grafting import with_present_tests

__all__ = ["with_present_tests"]
