"""Nested beliefs, the events that change them, and agents that act on them."""
