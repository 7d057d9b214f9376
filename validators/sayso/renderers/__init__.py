"""How each renderer reads Markdown and follows links.

Each renderer is one folder. Its `renderer.py` implements `contract.RendererKind`, and `registry.KINDS` lists it.
"""
