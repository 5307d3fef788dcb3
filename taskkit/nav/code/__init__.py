"""What an app's source code says of its controls and pages. None of it is run."""
