"""Tasks as the linter sees them: read from source, never run."""
