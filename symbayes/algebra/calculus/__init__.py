"""Integrals, sums and limits."""
