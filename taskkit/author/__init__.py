"""Task families: from what an app does to a proven task."""
