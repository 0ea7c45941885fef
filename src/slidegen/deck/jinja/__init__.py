"""The Jinja pass: which braces are Jinja's, what a template may do, and how it prints."""
