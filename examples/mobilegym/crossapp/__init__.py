"""A module of solutions for each suite, and the routines that they share."""
