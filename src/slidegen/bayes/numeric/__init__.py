"""Searching, integrating, and evaluating formulas."""
