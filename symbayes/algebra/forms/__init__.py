"""A result in the form that a textbook prints."""
