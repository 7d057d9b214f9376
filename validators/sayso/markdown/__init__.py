"""From the text of a document to the facts of its page, as one renderer sees it."""
