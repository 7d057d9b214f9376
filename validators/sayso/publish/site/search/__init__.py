"""The site's search: each hit says whether it holds, and the words of a replaced record lead to its successor."""
