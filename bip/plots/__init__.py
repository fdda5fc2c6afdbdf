"""Figures and tables, from plain arrays and text."""
