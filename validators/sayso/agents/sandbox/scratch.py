"""The scratch folder of a sandbox, which holds the command's home and its temporary files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.agents.sandbox import toolchains
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.stand_ins import STAND_IN_FILES
from sayso.agents.sandbox.tidying import remove_folder
from sayso.base.state import cannot_write, private_folder, state_folder


def furnish(scratch: Path, access: Access) -> None:
    """Fill a new scratch folder. Never write into one that a command has had, whose links may lead anywhere."""
    (scratch / "tmp").mkdir(parents=True)
    home = scratch / "home"
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("".join(f"**/{name}\n" for name in STAND_IN_FILES))
    # The user's packages are read-only. So a command that may download more starts without them.
    for place in toolchains.usual_places(with_packages=not access.hosts):
        link = home / place.relative_to(Path.home())
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(place.resolve())


@contextmanager
def temporary_scratch(access: Access) -> Iterator[Path]:
    """Yield a scratch folder for one command. It lies in the state folder, so no other sandbox sees it."""
    try:
        scratch = Path(tempfile.mkdtemp(dir=private_folder("scratch")))
    except OSError as error:
        raise cannot_write(state_folder(), error) from error
    try:
        furnish(scratch, access)
        yield scratch
    finally:
        remove_folder(scratch)
