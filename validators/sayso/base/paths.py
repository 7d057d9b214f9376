"""Project paths: text with `/`, where "" is the root. Quicker than `pathlib` by an order of magnitude."""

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
    return (path == folder or path.startswith(f"{folder}/")) if folder else not f"{path}/".startswith("../")


def relative(path: str, folder: str) -> str:
    """How to get from `folder` to `path`."""
    anchor = "/_" * (path.count("..") + folder.count("..") + 1)  # keeps the working folder out of it
    return posixpath.relpath(f"{anchor}/{path}", f"{anchor}/{folder}")


def stem(path: str) -> str:
    return basename(path).rpartition(".")[0] or basename(path)
