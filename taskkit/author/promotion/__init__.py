"""Moving a generated task into a hand-written suite."""
