"""A model written as on the blackboard: its lines, how it is integrated, and its marginals."""
