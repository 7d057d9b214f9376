"""The ledger holds the records of what was run or looked at. It is kept in git notes."""
