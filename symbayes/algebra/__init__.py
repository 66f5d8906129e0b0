"""Exact mathematics on SymPy and FLINT, knowing nothing of probability."""
