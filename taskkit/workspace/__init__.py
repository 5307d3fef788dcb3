"""Where things are, and how a task is loaded, set up and judged there."""
