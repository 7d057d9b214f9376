"""The knowledge base for readers: diagrams and site pages, from plain functions."""
