"""Screens for a given declaration: its gaps filled, sample data, and a control for each id."""
