"""`sayso mcp`: run the MCP server."""

import gc
from typing import NamedTuple

from sayso.base.errors import Exit, MissingExtra, require_extra
from sayso.cli.base import Invocation, command


class NoJsonOutput(NamedTuple):
    """The output record of a command that speaks a protocol of its own."""


@command(NoJsonOutput, {Exit.HOLDS: "the client has left", Exit.CANNOT_TELL: "the extra `mcp` is missing"})
def mcp(invocation: Invocation, as_json: bool) -> Exit:
    """Serve the tools and the skills over MCP, on standard input and output."""
    require_extra("mcp", "mcp")
    from sayso.mcp import discovery

    discovery.answer_in_background()
    try:
        from sayso.mcp.serving import server
    except ImportError as error:  # an SDK of another major version
        raise MissingExtra("mcp") from error
    gc.enable()  # unlike the other commands, it lives long
    server(invocation.folder).run()
    return Exit.HOLDS
