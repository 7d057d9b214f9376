"""The programming languages whose public surface Sayso reads.

To add one, subclass `protocol.Language` or `treesitter.TreeSitterLanguage`, and give it an entry in `table.py`.
"""
