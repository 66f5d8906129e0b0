"""The one solver of equations and inequalities."""
