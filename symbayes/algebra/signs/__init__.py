"""The sign oracle: what is known of symbols, and what follows from it."""
