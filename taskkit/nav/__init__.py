"""Declarations, graphs and paths."""
