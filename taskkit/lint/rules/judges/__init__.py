"""Rules on what a judge checks."""
