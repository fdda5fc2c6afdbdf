"""Scenarios: their schema, their files, and the posterior that each leads to."""
