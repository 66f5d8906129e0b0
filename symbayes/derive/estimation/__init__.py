"""Likelihoods, estimates and optima, all on one `maximise`."""
