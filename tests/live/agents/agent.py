"""What the tests need to know of an agent."""

from abc import ABC, abstractmethod

from tests.live import model
from tests.live.shop import TASK


def patch(path, old, new):
    """Return the change of one line, in the form that OpenAI's models write."""
    return "\n".join(["*** Begin Patch", f"*** Update File: {path}", "@@", f"-{old}", f"+{new}", "*** End Patch", ""])


class Agent(ABC):
    """An agent in its most permissive mode, where only Sayso can stop a command."""

    name: str
    key_variable: str
    model_option = ""  # for `sayso run`, unless the user's settings name the model

    def __init__(self, shop, is_trusted=True, url=model.URL, key=model.KEY):
        self.url = url  # of the model
        self.key = key
        self.shop = shop
        self.machine = shop.machine
        self.is_trusted = is_trusted  # whether the user has said yes to each question about the folder and its hooks
        self.variables = self.set_up()

    def work(self, script=(), flags=(), subfolder=""):
        """Give the agent the task, with a model that makes these calls. Return the conversation."""
        command = [*self.command(), *flags, *self.prompt(TASK)]
        conversation = self.machine.converse(command, script, self.variables, subfolder)
        assert conversation.exit_code == 0, conversation.output[-3000:]
        assert conversation.turns, conversation.output[-3000:]
        return conversation

    def prompt(self, text):
        return ["-p", text]

    @abstractmethod
    def set_up(self):
        """Write the user's settings, and return the variables that point the agent at the scripted model."""

    @abstractmethod
    def command(self):
        """Return the command that starts the agent without a terminal."""

    @abstractmethod
    def run(self, line):
        """Return the calls that run a line of shell."""

    @abstractmethod
    def edit(self, path, old, new):
        """Return the calls that replace a line in a file."""

    @abstractmethod
    def call(self, tool, arguments):
        """Return the calls that use a tool of Sayso's MCP server."""

    def route(self, task, **options):
        return self.call("route", {"task": task}, **options)
