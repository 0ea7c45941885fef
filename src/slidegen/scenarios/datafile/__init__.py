"""Columns of a CSV, TSV or xlsx file. Every row under the header is an observation, or an error."""
