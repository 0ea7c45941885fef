"""Finds the lectures, decides what is stale, and writes the output."""
