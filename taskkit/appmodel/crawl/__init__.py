"""What an app really does."""
