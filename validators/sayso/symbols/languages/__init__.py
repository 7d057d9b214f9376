"""The programming languages whose public surface Sayso reads."""
