"""What is particular to each coding agent: one module each, one protocol (`agent.py`) and one table (`table.py`).

Every hook imports all of these modules, so they import what only `install` and `doctor` need inside their functions.
"""
