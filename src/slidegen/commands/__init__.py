"""A file for each command, and the browser and git that they drive."""
