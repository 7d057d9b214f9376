"""Whether code that was written against one Rust declaration still compiles with another."""
