"""The Python interface: a space, the objects that describe one, and its results."""
