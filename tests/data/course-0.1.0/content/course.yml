title: A first course in Bayesian statistics
footer: A first course in Bayesian statistics
