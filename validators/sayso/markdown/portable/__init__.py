"""Rewriting what GitHub renders and Python-Markdown does not, into Markdown that means the same to both."""

from sayso.markdown.portable.fences import without_fence_options
from sayso.markdown.portable.rewriting import make_portable

__all__ = ["make_portable", "without_fence_options"]
