"""The knowledge base as its readers see it: the pages of a site, and diagrams of the graph."""
