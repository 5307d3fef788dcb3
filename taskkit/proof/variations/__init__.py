"""Runs that differ from a solution in one way. They are found on the phone, with no tag or model."""
