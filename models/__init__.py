"""Probabilistic models of agents, and the language model that gives their likelihood."""
