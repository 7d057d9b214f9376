import asyncio
import unittest

from search import Search


class OutOfOrder(unittest.IsolatedAsyncioTestCase):
    async def test_an_older_response_does_not_overwrite_a_newer_one(self):
        responses = {"ca": asyncio.Future(), "cat": asyncio.Future()}
        search = Search(responses.get)
        older, newer = (asyncio.create_task(search.type(query)) for query in responses)

        responses["cat"].set_result(["cat"])
        await newer
        responses["ca"].set_result(["car", "cat"])
        await older

        self.assertEqual(search.results, ["cat"])
