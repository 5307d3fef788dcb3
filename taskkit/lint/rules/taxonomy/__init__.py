"""Rules about what a task says of itself: its apps, its kind and its budget."""
