"""Read today's code as version 1 of a baseline saw code, so that only the code's own changes show.

That version knew no manifests, and recorded less about some declarations.
"""

from collections.abc import Collection

from sayso.evidence.baselines.surfaces import QualifiedName
from sayso.symbols.languages import table
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import Surface, SurfaceScope, read_surface


def read_comparable_surface(sources: SourceFiles, scope: SurfaceScope, wanted: Collection[QualifiedName]) -> Surface:
    """Return the public surface, without what a baseline of version 1 cannot hold."""
    surface = read_surface(sources, scope, wanted, use_manifests=False)
    languages = {name: table.load_language(name) for name in {entry.language for entry in surface.entries}}
    entries = []
    for entry in surface.entries:
        symbol = languages[entry.language].as_in_version_1(entry.symbol)
        if symbol:
            entries.append(entry._replace(symbol=symbol))
    return surface._replace(entries=entries)
