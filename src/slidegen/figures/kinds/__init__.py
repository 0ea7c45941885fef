"""A file for each figure. A new one is a file here and a row in library/table.py."""
