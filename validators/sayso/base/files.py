"""Text files as people save them: read in any usual encoding, written back in the same one."""

import codecs
import errno
import json
import os
import re
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 10_000_000
PACKAGE_FOLDER = Path(__file__).parent.parent

# Python writes "utf-16" and "utf-32" in the machine's byte order. These codecs keep the order of the file.
_CODEC_AFTER_MARK = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
}
_LINE_WITH_ITS_END = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Unreadable(Exception):
    """A file cannot be read as text. `reason` completes the sentence "The file ..."."""

    def __init__(self, reason: str, fix: str, line: int = 1) -> None:
        super().__init__(reason, fix, line)
        self.reason = reason
        self.fix = fix
        self.line = line


class TooLarge(Unreadable):
    """A file is over the limit of what is read."""


class TextFile(NamedTuple):
    """The content of a text file, with what is needed to save it the same way again."""

    verbatim: str  # with the file's own line ends
    encoding: str = "utf-8"
    mark: bytes = b""  # the byte-order mark

    @property
    def text(self) -> str:
        """The content with `\\n` for every line end."""
        if "\r" not in self.verbatim:
            return self.verbatim
        return self.verbatim.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def newline(self) -> str:
        """The line end that the file uses first."""
        line_end = re.search(r"\r\n?|\n", self.verbatim)
        if not line_end:
            return "\n"
        return line_end.group()

    def lines(self) -> list[str]:
        """Return the lines with their own ends. Unlike in `str.splitlines`, a form feed does not end a line."""
        return _LINE_WITH_ITS_END.findall(self.verbatim)

    def encode(self, verbatim: str) -> bytes:
        """Return the bytes that save new content the way this file was saved."""
        return self.mark + verbatim.encode(self.encoding)


def read_text(path: str | Path, largest: int = MAX_BYTES) -> TextFile:
    """Read a regular text file of at most `largest` bytes. Raise `Unreadable` for anything else."""
    return decode(read_bytes(path, largest))


def read_bytes(path: str | Path, largest: int = MAX_BYTES) -> bytes:
    """Read a regular file of at most `largest` bytes. Raise `Unreadable` for anything else."""
    try:
        return _read_regular_file(path, largest)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}", "Check that it exists and may be read.") from error


def _read_regular_file(path: str | Path, max_bytes: int) -> bytes:
    descriptor = os.open(path, _READ_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file", "Replace it with a text file.")
        if status.st_size > max_bytes:
            reason = f"is over the limit of {max_bytes // 10**6} MB"
            raise TooLarge(reason, "Split it, or list it under `exclude` in sayso.toml.")
        content = os.read(descriptor, status.st_size + 1)
        if len(content) == status.st_size:
            return content
        # The file is changing, or its file system gives less than was asked for.
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return content + file.readall()
    finally:
        os.close(descriptor)


def decode(data: bytes) -> TextFile:
    """Return the text of UTF-8, UTF-16 or UTF-32 bytes, with what is needed to save it the same way again."""
    detected = json.detect_encoding(data)
    mark = data[: len("".encode(detected))]  # the byte-order mark, if that codec has one
    encoding = _CODEC_AFTER_MARK.get(mark, detected)
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        reason = f"is not valid {encoding.upper()} (byte 0x{body[error.start]:02x})"
        raise Unreadable(reason, "Save it as UTF-8.", line) from error
    if text.count("\0", 0, 1000) > 2:  # a stray one is left by some exports, and Markdown allows it
        raise Unreadable("holds binary data", "Save it as UTF-8 text, or list it under `exclude` in sayso.toml.")
    return TextFile(verbatim=text, encoding=encoding, mark=mark)


def write_atomically(path: Path, data: bytes, *, durable: bool = True, mode: int = 0o666) -> None:
    """Write a file so that readers see the old content or the new, never a part. `mode` is for a new file only."""
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    temporary = path.with_name(f".sayso-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def is_python_environment(folder: Path) -> bool:
    """Return whether a folder is a virtual environment, or one of conda's."""
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").is_dir()


def is_stand_in(path: Path) -> bool:
    """Return whether this only keeps a name taken while a sandbox runs. The sticky bit marks that."""
    try:
        mode = path.lstat().st_mode
    except OSError:
        return False
    return bool(mode & stat.S_ISVTX)


def bundled_folder(name: str) -> Path:
    """Return a folder that ships with Sayso. It is inside the package in a wheel, and at the top of a checkout."""
    in_wheel = PACKAGE_FOLDER / "data"
    if in_wheel.is_dir():
        return in_wheel / name
    return PACKAGE_FOLDER.parent.parent / name
