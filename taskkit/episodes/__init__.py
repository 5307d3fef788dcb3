"""Episodes played action by action, as an agent plays them: on shared browsers, recorded and replayed."""
