"""From what an app was seen to do to goals that were tried on every item and value."""
