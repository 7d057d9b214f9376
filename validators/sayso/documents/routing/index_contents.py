"""What an index of a project must hold, said without the place of the checkout."""

from functools import cached_property
from zlib import crc32

from sayso.base import cache
from sayso.documents.knowledge.codeowners import find_codeowners
from sayso.project.project import Project

NOT_A_FILE = "not a file"  # the key of a symlink that leads nowhere, or where Sayso does not read


class IndexContents:
    """All that a project's index is derived from. Checkouts with the same contents can use the same index."""

    def __init__(self, project: Project) -> None:
        self.keys = _document_keys(project)
        self.settings = _settings_digest(project)

    def has_same_settings(self, project: Project) -> bool:
        """Return whether CODEOWNERS still says what it did. Ask this before storing what rests on it."""
        return self.settings == _settings_digest(project)

    @cached_property
    def fingerprint(self) -> str | None:
        """A digest of the whole, or None if the content of some document is not known."""
        keys = list(filter(None, self.keys.values()))
        if len(keys) < len(self.keys):
            return None
        return cache.digest("\0".join([cache.code_stamp(), self.settings, *self.keys, *keys]))

    @cached_property
    def sketch(self) -> set[int]:
        """A short hash of the settings and of each document, from which to estimate how far two indexes differ."""
        parts = [f"{path} {key}" for path, key in self.keys.items()]
        return {crc32(part.encode(errors="surrogatepass")) for part in [self.settings, *parts]}


def _document_keys(project: Project) -> dict[str, str | None]:
    """Return for each document a text that follows its bytes and the way in which they are read, or None."""
    ids = project.document_ids
    documents = project.documents
    decisions = cache.digest(str(project.config.decisions))
    keys: dict[str, str | None] = {}
    for path, content_id in ids.items():
        if content_id:
            keys[path] = f"{content_id} {documents[path].key} {decisions}"
        elif project.tree.is_file(path):
            keys[path] = None
        else:
            keys[path] = NOT_A_FILE
    return keys


def _settings_digest(project: Project) -> str:
    """Return a digest of what standings rest on besides the documents."""
    codeowners = find_codeowners(project.tree)
    codeowners_text = project.text_or_nothing(codeowners) if codeowners else None
    place_in_repository = project.tree.to_top("")
    return cache.digest(repr((project.config.kb, place_in_repository, codeowners, codeowners_text)))
