class Search:
    """Invariant: `results` never belong to an older query than the last one typed."""

    def __init__(self, fetch):
        self._fetch = fetch
        self._latest = 0
        self.results = []

    async def type(self, query):
        self._latest = ticket = self._latest + 1
        found = await self._fetch(query)
        if ticket == self._latest:
            self.results = found
