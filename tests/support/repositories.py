"""A clone with a remote, and a branch `topic` in a worktree of its own."""

from tests.support.sandbox import Sandbox

LINES = "".join(f"line {number}\n" for number in range(30))


class Team:
    def __init__(self, box):
        self.main = box.commit({".gitignore": ".env\nbuild/\n__pycache__/\n", "app.txt": LINES, "run.sh": "true\n"})
        self.origin = box.root.with_name("origin.git")
        box.git("init", "--bare", self.origin)
        box.git("remote", "add", "origin", self.origin)
        box.git("push", "--set-upstream", "origin", "main")
        self.topic = self.worktree("topic")

    def worktree(self, name):
        box = Sandbox(self.main.root.with_name(name))
        self.main.git("worktree", "add", "-b", name, box.root, "main")
        return box

    def edit(self, box, old, new, name="app.txt"):
        box.write({name: box.read(name).replace(old, new)})
        box.git("commit", "--all", "--message", f"Put {new!r} for {old!r}")

    def develop(self):
        self.topic.commit({"feature.txt": "new\n"})
        self.edit(self.topic, "line 10\n", "line 10\nadded one\nadded two\n")
        return self

    def merge(self, *flags):
        self.main.git("merge", "--no-edit", *flags or ["--no-ff"], "topic")
        if "--squash" in flags:
            self.main.git("commit", "--message", "Squashed")
        self.main.git("push")
        return self

    def consolidate(self, *args, code=0):
        return self.main.json("consolidate", "--grace", "0", *args, code=code)

    def verdict(self, *args, code=0):
        return next(found for found in self.consolidate(*args, code=code)["branches"] if found["name"] == "topic")
