"""Probabilities of events and of finite variables, by the rules that a solution manual would choose."""
