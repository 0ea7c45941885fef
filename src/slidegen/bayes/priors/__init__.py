"""The kinds of prior. Each knows how it is updated."""
