"""Pictures of a graph: what to show, how to say it in DOT, and running Graphviz."""
