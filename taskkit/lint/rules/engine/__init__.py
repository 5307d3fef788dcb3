"""TK0xx: files and suppressions."""
