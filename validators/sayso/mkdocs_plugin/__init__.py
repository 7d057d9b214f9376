"""The MkDocs plugin, `plugins: [sayso]`. It only hands to MkDocs what `sayso.publish.site` makes."""

from sayso.mkdocs_plugin.plugin import SaysoPlugin

__all__ = ["SaysoPlugin"]
