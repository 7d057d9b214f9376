"""The gate directs a person's attention to the risky parts of a change, and records what they approved."""
