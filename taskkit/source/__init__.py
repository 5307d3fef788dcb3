"""Reading Python and TypeScript without running them."""
