"""Task programs: a few lines over app models, and the passes that make a task class of them."""
