"""Worker processes, where task code runs."""
