"""TypeScript's types by their structure: what they are made of, and whether one serves for another."""
