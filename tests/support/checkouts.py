"""Several real checkouts of one repository, and seeded changes to them.

Every file has only a few possible texts, so the same bytes keep turning up under other names, settings and histories.
"""

import os
import random
import subprocess

from tests.support.documents import page
from tests.support.sandbox import Sandbox

WORDS = ["canary", "cookie", "queue", "backup", "token", "shard"]
PAGES = ["README.md", "AGENTS.md", "part.md", "docs/a.md", "docs/b.md", "docs/index.md", "content/a.md", "kb/a.md"]
RECORDS = ["docs/adr/0001-queue.md", "docs/adr/0002-token.md", "docs/adr/0003-shard.md", "kb/0001-queue.md"]
LINES = [
    *("## One", "## Two", "## In / Out", "## Three {#one}", '--8<-- "part.md"', "<!-- sayso-ignore -->", "[[b#One]]"),
    *(f"[x]({target})" for target in ("a.md", "b.md#one", "a.md#in-out", "../README.md#two", "docs/a.md", "/a/")),
    *(f"[x]({target})" for target in ("link.md#one", "src/shop.py#L4", "../src/cart.py", "out/a.html", "#two")),
    *("Call `total_price()`.", "See `Basket.add_item`.", "Run `make seed`.", "Edit `src/cart.py`.", "@docs/b.md"),
    *("See `src/shop.py`.", "Run `npm run lint`.", '{{< ref "a.md" >}}', "{% link docs/b.md %}"),
]
STATUSES = ["Accepted", "Rejected", "Proposed", "Superseded by ADR-0002", "Accepted. Supersedes ADR-0001."]
FRONT_MATTER = [
    *({}, {}, {}, {"applies_to": "src/**"}, {"slug": "b"}, {"role": "historical"}, {"title": "[unclosed"}),
    {"role": "canonical", "owner": "platform", "topics": "[queue]"},
    {"role": "canonical", "owner": "platform", "topics": "[token]", "supersedes": "a.md"},
]
CODE = ["def total_price():\n    pass\n", "class Basket:\n    def add_item(self):\n        pass\n", "LIMIT = 1\n"]
OTHER_FILES = {
    "src/shop.py": CODE,
    "src/cart.py": CODE,
    "Makefile": ["seed:\n", "test:\n"],
    "package.json": ['{"scripts": {"lint": "x"}}\n', '{"scripts": {}}\n'],
    "link.md": ["-> docs/a.md", "-> docs/b.md", "-> ../outside.md"],
    "kb/platform.md": [page("Platform", role="owner", contact=contact) for contact in ("kim", "lee")],
    "CODEOWNERS": ["* @kim\n", "docs/ @lee\n"],
}
SETTINGS = {
    "mkdocs.yml": ["site_name: x\n", "site_name: x\nmarkdown_extensions: [pymdownx.snippets, attr_list]\n"],
    "hugo.toml": ['baseURL = "https://example.org/"\n', 'baseURL = "https://example.org/"\nuglyURLs = true\n'],
    "_config.yml": ["theme: minima\n", "theme: minima\npermalink: pretty\n"],
    "sayso.toml": [
        *('kb = ["kb"]\n', 'kb = ["docs"]\n', 'dialect = "obsidian"\n', 'exclude = ["docs/b.md"]\n'),
        *('generated = ["**/a.*"]\n', 'generated = ["**/b.md", "**/src/**"]\n'),
    ],
    "docs/sayso.toml": ["\n"],
    ".gitignore": ["b.md\n", "out/\n", "src/cart.py\n"],
    ".gitattributes": ["*.md text eol=crlf\n", "*.md linguist-generated\n", "*.md ident\n"],
}


class Checkouts:
    """A repository, a worktree of it, a clone and a shallow clone."""

    def __init__(self, first, seed):
        self.chance = random.Random(seed)
        self._texts = [self._new_text(is_record=False) for _ in range(6)]
        self._record_texts = [self._new_text(is_record=True) for _ in range(5)]
        self._commits = []
        first.write({"keep.md": "# Keep\n"})
        for path in ("sayso.toml", self.chance.choice(["mkdocs.yml", "hugo.toml", "_config.yml"])):
            first.write({path: self.chance.choice(SETTINGS[path])})
        for _ in range(2):
            first.write({path: self._text_for(path) for path in [*PAGES, *RECORDS, *OTHER_FILES]})
            self.commit(first)

        worktree, clone, shallow = (Sandbox(first.root.parent / place) for place in ("work", "far/clone", "shallow"))
        first.git("worktree", "add", "--detach", str(worktree.root))
        clone.git("clone", str(first.root), ".")
        shallow.git("clone", "--depth=1", first.root.as_uri(), ".")
        self.all = [first, worktree, clone, shallow]

    def change(self, box):
        """Do one thing to a checkout, and return its name."""
        usual = [self.edit, self.edit_code, self.configure, self.reconfigure, self.rename, self.commit, self.switch]
        action = self.chance.choice([*usual, *usual, self.edit, self.remove, self.copy_files, self.configure_git])
        action(box)
        return action.__name__

    def edit(self, box):
        path = self.chance.choice([*PAGES, *RECORDS])
        box.write({path: self._text_for(path)})

    def edit_code(self, box):
        path = self.chance.choice(list(OTHER_FILES))
        box.write({path: self._text_for(path)})

    def configure(self, box):
        path = self.chance.choice(list(SETTINGS))
        is_removed = (box.root / path).exists() and self.chance.random() < 0.5
        box.write({path: "" if is_removed else self.chance.choice(SETTINGS[path])})

    def reconfigure(self, box):
        """Change the settings that are there, so that the set of files stays the same."""
        box.write({path: self.chance.choice(texts) for path, texts in SETTINGS.items() if (box.root / path).exists()})

    def configure_git(self, box):
        """Change what git knows of a checkout and no file of it shows."""
        exclude = box.git("rev-parse", "--git-path", "info/exclude")
        box.write({exclude: self.chance.choice(["\n", "out/\n", "a.md\n"])})
        box.git("config", "core.autocrlf", self.chance.choice(["true", "false"]))
        flag = self.chance.choice(["--assume-unchanged", "--no-assume-unchanged"])
        _try_git(box, "update-index", flag, self.chance.choice(PAGES))

    def remove(self, box):
        (box.root / self.chance.choice([*PAGES, *RECORDS, *OTHER_FILES])).unlink(missing_ok=True)

    def rename(self, box):
        old, new = self.chance.sample(self.chance.choice([PAGES, RECORDS, ["src/shop.py", "src/cart.py"]]), 2)
        if (box.root / old).exists():
            os.renames(box.root / old, box.root / new)
            _try_git(box, "add", "--", *self.chance.choice([(old, new), ()]))

    def commit(self, box):
        box.git("init", "--quiet")
        box.git("add", "--all")
        box.git("commit", "--allow-empty", "--message", " ".join(self.chance.sample(WORDS, 2)))
        box.git("tag", f"commit-{len(self._commits)}")
        self._commits.append((box, box.git("rev-parse", "HEAD")))

    def switch(self, box):
        """Check out a commit that any of the checkouts has made, most often a late one."""
        source, commit = self.chance.choice([*self._commits, *self._commits[-2:] * 3])
        box.git("fetch", "--no-tags", "--update-shallow", str(source.root), commit)
        _try_git(box, "checkout", "--force", "--detach", commit)

    def copy_files(self, box):
        """Give a checkout the very files of another, while it keeps its own history."""
        source = self.chance.choice(self.all)
        for path in [*PAGES, *RECORDS, *OTHER_FILES, *SETTINGS]:
            original = source.root / path
            if not original.exists():
                (box.root / path).unlink(missing_ok=True)
            elif not original.is_symlink():
                box.write({path: original.read_bytes()})

    def _text_for(self, path):
        if path in OTHER_FILES:
            return self.chance.choice(OTHER_FILES[path])
        return self.chance.choice(self._record_texts if path in RECORDS else self._texts)

    def _new_text(self, *, is_record):
        title = " ".join(self.chance.sample(WORDS, 2))
        parts = [*self.chance.sample(LINES, 9), " ".join(self.chance.choices(WORDS, k=8))]
        if is_record:
            return page(title, "\n\n".join(["## Status", self.chance.choice(STATUSES), "## Decision", *parts[4:]]))
        return page(title, "\n\n".join(parts), **self.chance.choice(FRONT_MATTER))


def _try_git(box, *arguments):
    """Run a command that git may refuse in the state that chance has led to."""
    subprocess.run(["git", *arguments], cwd=box.root, capture_output=True, check=False)
