"""Whole problems generated over the whole language, and the properties that their answers must have."""
