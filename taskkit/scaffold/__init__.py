"""New workspaces and new apps."""
