"""Project paths are text with `/`, where "" is the root. That is quicker than `pathlib` by an order of magnitude."""

import posixpath

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc", ".mdown", ".mkd")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    """Return whether `path` is `folder` or lies below it."""
    if not folder:
        return path != ".." and not path.startswith("../")
    return path == folder or path.startswith(f"{folder}/")


def relative(path: str, folder: str) -> str:
    """Return the relative path that leads from `folder` to `path`."""
    # Both go below a made-up folder, deep enough for every `..`, to keep the working folder out of the answer.
    depth = path.count("..") + folder.count("..") + 1
    anchor = "/_" * depth
    return posixpath.relpath(f"{anchor}/{path}", f"{anchor}/{folder}")


def stem(path: str) -> str:
    """Return the file's name without its last extension."""
    name = basename(path)
    without_extension, _, _ = name.rpartition(".")
    return without_extension or name
