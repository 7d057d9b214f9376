import unittest

from shop.sessions import is_expired


class Sessions(unittest.TestCase):
    def test_a_new_session_is_valid(self):
        self.assertFalse(is_expired(0))

    def test_a_session_ends_within_a_day(self):
        self.assertTrue(is_expired(24 * 60))
