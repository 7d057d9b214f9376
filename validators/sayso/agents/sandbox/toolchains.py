"""The programs that live in the user's home, which must still run while the rest of it is hidden."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from sayso.base.files import PACKAGE_FOLDER, bundled_folder

# Version managers and installers keep programs here, below the home. None of these holds credentials.
_USUAL_FOLDERS = (
    ".asdf", ".cargo/bin", ".goenv", ".local/lib", ".local/pipx/venvs", ".local/share/fnm",
    ".local/share/mise/installs", ".local/share/pipx/venvs", ".local/share/pnpm/global", ".local/share/uv/python",
    ".local/share/uv/tools", ".nodenv", ".nvm", ".pyenv", ".rbenv", ".rustup", ".sdkman/candidates", ".volta",
)  # fmt: skip
_PACKAGE_FOLDERS = (".cargo/git", ".cargo/registry", ".m2/repository", "go/pkg/mod")
# These say which version a manager runs.
_VERSION_FILES = (".tool-versions",)
# Each of these moves a toolchain's folder.
FOLDER_VARIABLES = (
    "ASDF_DATA_DIR", "GOENV_ROOT", "GOROOT", "JAVA_HOME", "NODENV_ROOT", "NVM_DIR", "PYENV_ROOT", "RBENV_ROOT",
    "RUSTUP_HOME", "VOLTA_HOME",
)  # fmt: skip

# One of these beside `bin` shows a folder that is a toolchain and nothing else: of Python, conda, Go, Java or Node.
_TOOLCHAIN_SIGNS = ("pyvenv.cfg", "conda-meta", "pkg/tool", "lib/modules", "include/node")
_BESIDE_BIN = ("lib", "lib64", "libexec", "include")
_MOST_LINKS = 40  # in one chain, as in the kernel


def usual_places(*, with_packages: bool) -> list[Path]:
    """Return the places in the home where programs look for their toolchains, and for what they have downloaded."""
    names = [*_USUAL_FOLDERS, *_VERSION_FILES]
    if with_packages:
        names += _PACKAGE_FOLDERS
    places = [Path.home() / name for name in names]
    return [place for place in places if place.exists()]


def needed_paths(search_path: Sequence[Path], hidden: Sequence[Path]) -> set[Path]:
    """Return what must be readable within the `hidden` folders, for the programs on a PATH and for Sayso itself."""
    paths = {Path(sys.prefix), Path(sys.base_prefix), PACKAGE_FOLDER, bundled_folder("schemas")}
    paths.update(usual_places(with_packages=True))
    paths.update(Path(os.environ[name]) for name in FOLDER_VARIABLES if os.path.isabs(os.environ.get(name, "")))
    for folder in search_path:
        paths.update(_toolchain_of(folder))
        for link in _links_to_programs(folder, hidden):
            paths.update(_behind(link))
    paths |= {path.resolve() for path in paths}
    needed = {path for path in paths if _lies_within(path, hidden) and not _holds_any(path, hidden) and path.exists()}
    # Within a folder that is shown, a symlink is one again, and bubblewrap mounts nothing on it.
    return {path for path in needed if needed.isdisjoint(path.parent.resolve().joinpath(path.name).parents)}


def _lies_within(path: Path, folders: Sequence[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _holds_any(path: Path, folders: Sequence[Path]) -> bool:
    return any(folder.is_relative_to(path) for folder in folders)


def _toolchain_of(folder: Path) -> Iterator[Path]:
    """Yield a folder of programs, and what those need beside it. `~/.cargo`, say, also holds a token."""
    yield folder
    if folder.name == ".bin" and folder.parent.name == "node_modules":
        yield folder.parent
    if folder.name != "bin":
        return
    prefix = folder.parent
    if any(os.path.exists(prefix / sign) for sign in _TOOLCHAIN_SIGNS):
        yield prefix
    if prefix != Path.home():
        yield from (prefix / name for name in _BESIDE_BIN)


def _links_to_programs(folder: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Yield the symlinks in a folder that lead to a program, and that begin or lead within a hidden folder."""
    prefixes = tuple(f"{place}/" for place in hidden)
    try:
        links = [entry.path for entry in os.scandir(folder) if entry.is_symlink()]
    except OSError:
        return
    for link in links:
        is_concerned = link.startswith(prefixes) or os.readlink(link).startswith(prefixes)
        if is_concerned and os.path.isfile(link) and os.access(link, os.X_OK):
            yield Path(link)


def _behind(link: Path) -> Iterator[Path]:
    """Yield each step from a link to its program, with the package or the toolchain that it belongs to."""
    path = link
    for _ in range(_MOST_LINKS):
        if not path.is_symlink():
            return
        path = Path(os.path.normpath(path.parent.resolve() / path.readlink()))
        packages = [folder for folder in path.parents if folder.name == "node_modules"]
        if packages:
            yield packages[-1]
        elif path.parent.name == "bin":
            yield from _toolchain_of(path.parent)
        else:
            yield path
