"""The limit on the depth of a TOML key. tomllib needs time and memory that grow with the square of that depth."""

import re

MAX_LEVELS = 64

# Few texts need this, so it is compiled on first use.
_DEEP_KEY = rf"""(?mx)
    (?:^|[{{,]) [ \t\[]*+                                   # where a key can start
    (?:
        (?: [\w-]++ | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' )   # one level
        [ \t]*+ \. [ \t]*+
    ){{{MAX_LEVELS}}}
"""


def line_of_deep_key(text: str) -> int | None:
    """Return the line of the first key that is over the limit, if there is one."""
    if text.count(".") < MAX_LEVELS:
        return None
    key = re.search(_DEEP_KEY, text)
    if not key:
        return None
    return text.count("\n", 0, key.start()) + 1
