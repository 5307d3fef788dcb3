"""Rules about instructions and their placeholders."""
