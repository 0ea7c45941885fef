"""From the header and data files to scenarios."""
