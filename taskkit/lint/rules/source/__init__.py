"""TK2xx: an app's source against its declaration."""
