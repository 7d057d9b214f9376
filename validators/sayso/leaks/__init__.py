"""Finding secrets, private hosts and confidential terms in text."""
