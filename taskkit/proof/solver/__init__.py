"""Deriving a solution for a task that has none: a guided search on the phone, with the judge as its test."""
