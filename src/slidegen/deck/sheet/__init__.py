"""What `kind: sheet` adds to the passes. Its sections are slides, so privacy is decided as for any slide."""
