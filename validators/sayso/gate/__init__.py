"""The trust gate: aiming a person's attention at a change, and recording what they approved."""
