"""Read today's code as version 1 of a baseline saw code, so that only the code's own changes show.

That version knew no manifests, and recorded less about some declarations.
"""

from collections.abc import Collection

from sayso.evidence.baselines.surfaces import QualifiedName
from sayso.symbols import table
from sayso.symbols.model import SurfaceScope
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import Surface, read_surface


def read_comparable_surface(sources: SourceFiles, scope: SurfaceScope, wanted: Collection[QualifiedName]) -> Surface:
    """Return the public surface, without what a baseline of version 1 cannot hold."""
    surface = read_surface(sources, scope, wanted, use_manifests=False)
    entries = []
    for language in sorted({entry.language for entry in surface.entries}):
        own_entries = [entry for entry in surface.entries if entry.language == language]
        own_names = [name for wanted_language, name in wanted if wanted_language == language]
        entries += table.load_language(language).as_in_version_1(own_entries, own_names)
    return surface._replace(entries=entries)
