"""Runs that differ from a solution in one way. They are found on the phone, so they need no tag and no model."""
