"""What all figures of distributions share: the window, the points on each curve, names and highlights."""
