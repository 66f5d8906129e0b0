"""How many columns of a terminal a text takes."""

from unicodedata import category, east_asian_width


def width(text: str) -> int:
    """Hangul takes two columns, and an accent none."""
    if text.isascii():
        return len(text)
    return sum(0 if category(char) in ("Mn", "Cf") else 2 if east_asian_width(char) in "WF" else 1 for char in text)
