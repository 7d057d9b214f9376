"""Which files the users of an npm package can import, and by which names."""
