"""From a figure's description to its file. Only `draw` imports matplotlib."""
