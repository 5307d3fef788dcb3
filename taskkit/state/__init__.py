"""One path language, diff and merge."""
