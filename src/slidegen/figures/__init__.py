"""From a figure's description to its file. Only `draw`, `layout` and `artists` import matplotlib."""
