"""The pages that are generated from the knowledge base as a whole. A module for each yields its blocks."""
