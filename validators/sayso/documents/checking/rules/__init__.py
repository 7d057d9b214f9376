"""The rules that `sayso check` and `sayso consistency` run, one module for each family."""
