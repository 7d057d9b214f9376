"""Brief an agent that reviews a change, and check what it hands in."""
