"""Distributions and probabilities of whatever is continuous, mixed or without end, as a textbook derives them."""
