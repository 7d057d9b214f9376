"""Vitest's tests in the source, which stand in a block under `if (import.meta.vitest)`."""

import re

from sayso.evidence.prove.inline_tests.places import Places, Span

# The block ends at the first brace that opens a line, or else with the file.
_BLOCK = re.compile(rb"^if ?\(import\.meta\.vitest\).*?(?:^\}(?![,)])|\Z)", re.MULTILINE | re.DOTALL)


def find_places(source: bytes) -> Places:
    places = Places(scope_ends={(): len(source)})
    for number, block in enumerate(_BLOCK.finditer(source)):
        places.tests[(str(number),)] = Span(*block.span())
    return places
