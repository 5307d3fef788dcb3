"""Task specs, and the Python that is written from them."""
