"""Worlds in which an agent acts on what it has seen so far."""
