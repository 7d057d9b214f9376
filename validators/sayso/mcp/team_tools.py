"""The tools for a clone that is in a team. No other agent is offered them, since each tool costs every request."""

from typing import Literal

from sayso.agents.team.messages import Kind
from sayso.agents.team.quoting import AS_DATA
from sayso.base import json_output
from sayso.base.errors import require_extra
from sayso.git.repository import Repository
from sayso.mcp.tools import Answer, Tools, Worktree


class TeamTools:
    """Clients show the docstring of each tool to the agent, as its description."""

    def __init__(self, tools: Tools) -> None:
        self._tools = tools

    def team_post(
        self, kind: Literal["plan", "decision", "blocker", "question", "divergence"], text: str, worktree: Worktree = ""
    ) -> Answer:
        """Tell the agents on other machines of a change against the shared plan, in at most 500 characters.

        The files that you are changing and their topics go along. An error means that it may not have arrived.
        """
        repository = self._repository(worktree)
        from sayso.agents.team import talking

        return json_output.document(talking.post(repository, Kind(kind), text))

    def team_inbox(self, everything: bool = False) -> Answer:
        """Read the partners' new messages, each once, or `everything` of the last week. Report any `passed_over`."""
        repository = self._repository("")
        from sayso.agents.team import talking

        return {"note": AS_DATA} | json_output.document(talking.inbox(repository, everything=everything))

    def team_status(self, worktree: Worktree = "") -> Answer:
        """Say who, at their last post, was changing the same files as you, or files under the same topic."""
        repository = self._repository(worktree)
        from sayso.agents.team import talking

        return {"note": AS_DATA} | json_output.document(talking.status(repository))

    def _repository(self, worktree: str) -> Repository:
        require_extra("agents", "nacl")
        return Repository(self._tools.root_of(worktree))
