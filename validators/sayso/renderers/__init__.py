"""How each renderer reads Markdown and follows links. Each has a folder here."""
