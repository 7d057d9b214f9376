"""Decorating the posts of Material's blog, which reads their files itself and never asks other plugins."""

from collections.abc import Mapping

from mkdocs.structure.files import Files
from mkdocs.utils.meta import get_data

from sayso.mkdocs_plugin.additions import with_placeholders
from sayso.publish.site.pages import Addition, Block, SitePage


def decorate_posts(files: Files, pages: Mapping[str, SitePage]) -> dict[str, SitePage]:
    """Give each post its decorated text, and return the pages of the posts. Call this before MkDocs reads any page."""
    posts = {}
    for file in files.documentation_pages():
        post = file.page
        # Asking for a page may wait until it is made, so that comes last.
        if post is None or post.markdown is None or file.src_uri not in pages:
            continue
        page = pages[file.src_uri]
        page = page._replace(blocks=[_for_excerpt(block) for block in page.blocks])
        post.markdown, meta = get_data(with_placeholders(page))
        meta.pop("hide", None)  # the blog has added to it
        post.meta.update(meta)
        posts[file.src_uri] = page
    return posts


def _for_excerpt(block: Block) -> Block:
    """Return a notice as part of the text, since the blog's listings show nothing else. Any other block stays."""
    if isinstance(block, Addition) and "sayso-notice" in block.css_classes:
        return str(block)
    return block
