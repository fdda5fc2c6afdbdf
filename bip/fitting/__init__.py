"""Fitting the parameters of agents to many episodes, or to ratings of them."""
