"""Rules for names that this repository once had, and now has not."""

from collections.abc import Iterator

from sayso.base.findings import Finding, Severity
from sayso.documents.checking.context import CheckContext
from sayso.documents.stale.records import NameKind
from sayso.documents.stale.wording import finding_for
from sayso.rules.catalogue import rule

_COMMIT = "git init --quiet && git add --all && git commit --quiet --message Start"


@rule(
    "stale/path",
    Severity.WARNING,
    example={
        "README.md": "Totals are in `src/invoice.py`.\n",
        "src/invoice.py": "TAX = 20\n",
        "$": f"{_COMMIT} && git mv src/invoice.py src/bill.py",
    },
    repair={"$": "sayso check --fix"},
)
def stale_path(context: CheckContext) -> Iterator[Finding]:
    """A document names a file or a folder that this repository once had, and now has not.

    Sayso passes over a path that was never here, one that git ignores, and documents that tell of the past.
    A path that `agent/dead-path` reports is not reported again.
    """
    already_reported = set()
    if "agent/dead-path" in context.levels:
        already_reported = {(mention.file, mention.line, mention.written) for mention in context.dead_paths}
    for finding in _findings(context, NameKind.PATH):
        if (finding.path, finding.line, finding.subject) not in already_reported:
            yield finding


@rule(
    "stale/symbol",
    Severity.WARNING,
    example={
        "README.md": "Call `total_with_tax()` first.\n",
        "invoice.py": "def total_with_tax(rows):\n    return sum(rows)\n",
        "$": f"{_COMMIT} && git rm invoice.py",
    },
    repair={"README.md": "Add up the rows first.\n"},
)
def stale_symbol(context: CheckContext) -> Iterator[Finding]:
    """A document names a function, a class, a method or a constant that was declared here, and that no code has now.

    A symbol that only moved is still here, and a word as common as `total` is not taken for a symbol.
    """
    return _findings(context, NameKind.SYMBOL)


@rule(
    "stale/command",
    Severity.WARNING,
    example={
        "README.md": "Run `make seed` once.\n",
        "Makefile": "seed:\n\t./seed.sh\n",
        "$": f"{_COMMIT} && echo 'test:' >Makefile",
    },
    repair={"README.md": "Run `./seed.sh` once.\n"},
)
def stale_command(context: CheckContext) -> Iterator[Finding]:
    """A document runs a target of make or just, or a script of a package, that has been removed or renamed.

    Scripts are those that npm, pnpm, yarn and bun run. Sayso follows `cd`, and the options that choose a folder
    or a workspace.
    """
    return _findings(context, NameKind.COMMAND)


@rule(
    "stale/address",
    Severity.WARNING,
    example={
        "README.md": "See [the setup](https://docs.example.org/setup/).\n",
        "mkdocs.yml": "site_name: Shop\nsite_url: https://docs.example.org/\n",
        "docs/install.md": "# Install\n",
    },
    repair={"README.md": "See [the setup](https://docs.example.org/install/).\n"},
)
def stale_address(context: CheckContext) -> Iterator[Finding]:
    """A URL into this repository's default branch, or into its own site, leads to a file that does not exist.

    The URL is judged from the files here, without the network. One with a commit or a tag stays unchecked.
    """
    return _findings(context, NameKind.ADDRESS)


def _findings(context: CheckContext, kind: NameKind) -> Iterator[Finding]:
    for stale in context.stale.names:
        if stale.citation.kind == kind:
            yield finding_for(stale, context.project.tree)
