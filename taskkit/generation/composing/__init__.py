"""From goals to the tasks of a suite: which to join, how, and in which words."""
