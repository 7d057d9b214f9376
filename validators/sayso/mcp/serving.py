"""The server: the SDK's, with our tools, and with the skills as resources."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.resources import TextResource
from mcp.types import ToolAnnotations

from sayso import __version__, git
from sayso.agents.setup import copies
from sayso.agents.team import pointer
from sayso.base.errors import SaysoError
from sayso.documents.instructions.block import SKILL_PURPOSES
from sayso.mcp.discovery import INSTRUCTIONS, NAME
from sayso.mcp.team_tools import TeamTools
from sayso.mcp.tools import Answer, Tools


def server(folder: Path) -> MCPServer:
    """Return the server for the project in this folder, with its tools and with the skills as resources."""
    mcp_server = MCPServer(NAME, instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(folder)
    for tool in (
        tools.route,
        tools.read_section,
        tools.owner,
        tools.check,
        tools.consolidation_report,
        tools.evidence_status,
    ):
        asks_the_remote = tool == tools.consolidation_report
        hints = ToolAnnotations(read_only_hint=True, open_world_hint=asks_the_remote)
        _offer(mcp_server, tool, hints)
    if _is_in_team(folder):
        offer_team_tools(mcp_server, tools)
    for skill, purpose in SKILL_PURPOSES.items():
        for resource in _skill_resources(skill, purpose):
            mcp_server.add_resource(resource)
    return mcp_server


def offer_team_tools(mcp_server: MCPServer, tools: Tools) -> None:
    team = TeamTools(tools)
    for tool in (team.team_post, team.team_inbox, team.team_status):
        hints = ToolAnnotations(read_only_hint=tool == team.team_status, destructive_hint=False, open_world_hint=True)
        _offer(mcp_server, tool, hints)


def _offer(mcp_server: MCPServer, tool: Callable[..., Answer], hints: ToolAnnotations) -> None:
    mcp_server.tool(description=inspect.getdoc(tool), annotations=hints)(_with_readable_errors(tool))


def _is_in_team(folder: Path) -> bool:
    try:
        return pointer.has_joined(git.find_top(folder.resolve()))
    except SaysoError:
        return True  # the tools will name the fault


def _skill_resources(skill: str, purpose: str) -> Iterator[TextResource]:
    for path, content in copies.skill_files(skill).items():
        name = f"{skill}/{path}".removesuffix("/SKILL.md")
        yield TextResource(
            uri=f"skill://{name}",
            name=name,
            description=f"For {purpose}.",
            mime_type="text/markdown" if path.endswith(".md") else "text/plain",
            text=content.decode(),
        )


def _with_readable_errors(tool: Callable[..., Answer]) -> Callable[..., Answer]:
    """Make the tool raise our errors as `ToolError`. The SDK hides the text of any other error."""

    @wraps(tool)
    def call(**arguments: Any) -> Answer:
        try:
            return tool(**arguments)
        except SaysoError as error:
            fix = error.fix
            if error.code == "outside-project":
                fix = "For a file of another worktree, name that as `worktree`."
            raise ToolError(f"{error.message} {fix}") from error

    return call
