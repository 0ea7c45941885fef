"""Monte Carlo and Markov chains, there to be shown beside the exact answer."""
