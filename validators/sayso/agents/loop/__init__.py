"""`sayso run`: an agent works in the sandbox, round after round, until the checks say that it is done."""
