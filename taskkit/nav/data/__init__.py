"""Data mode: a graph bound to an app's entities."""
