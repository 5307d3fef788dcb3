"""Rules on state paths, allow-lists and the state that a task starts in."""
