"""The explorer's server: a thin face over the library, for webapp/explorer/."""
