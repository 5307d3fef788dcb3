"""Rules on splits."""
