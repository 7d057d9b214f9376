"""Drawing the knowledge base."""
