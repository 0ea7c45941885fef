"""From a figure's description to its file. Only `draw` and what it imports load matplotlib."""
