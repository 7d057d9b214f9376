"""The ledger: records of what was run or looked at, kept in git notes."""
