"""The knowledge base: roles, owners, topics, and which document replaces which."""
