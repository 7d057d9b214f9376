"""The public surface of Rust code."""
