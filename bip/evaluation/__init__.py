"""Accuracy on benchmarks and item files."""
