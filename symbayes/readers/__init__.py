"""From files to a model: problems, networks in BIF, and data in CSV."""
