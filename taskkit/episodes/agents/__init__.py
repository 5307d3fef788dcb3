"""`run`: a model behind an endpoint plays tasks."""
