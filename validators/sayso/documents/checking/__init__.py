"""Running the rules for documents, and repairing what has one right answer."""
