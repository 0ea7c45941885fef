"""Compiles one lecture. It reads through a recording reader, and writes nothing."""
