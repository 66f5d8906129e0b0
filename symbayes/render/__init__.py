"""From a derivation to a page."""
