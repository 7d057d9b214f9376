"""Installing Sayso into coding agents, taking it out again, and seeing what they will load."""
