"""Rules on solutions, held against the navigation graph."""
