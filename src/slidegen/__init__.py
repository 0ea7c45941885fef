"""Slides for teaching Bayesian statistics."""
