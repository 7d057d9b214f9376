"""A folder for each language of `table`, which loads its three parts by name. No other module imports these."""
