"""From a question to its derivation, in the order that a textbook takes."""
