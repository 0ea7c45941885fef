"""Footnotes, captions, labels and citations, as passes over the slide tree."""
