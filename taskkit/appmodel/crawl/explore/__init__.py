"""Finding the screens and actions of an app that does not declare them."""
