"""Guaranteed digits, by ball arithmetic."""
