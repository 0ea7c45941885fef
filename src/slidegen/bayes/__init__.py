"""Distributions, models and tuning. Nothing here knows about slides or files."""
