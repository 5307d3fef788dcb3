"""The files that `init` gives a workspace."""
