"""Agents among agents: simulating them, and modelling one another."""
