"""R and Python in a lecture: found, run, and replaced by their results."""
