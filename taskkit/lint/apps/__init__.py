"""Apps as the linter reads them: a declaration, and the source that uses it."""
