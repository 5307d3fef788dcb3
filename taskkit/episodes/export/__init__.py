"""Training data from tasks: demonstrations, grounding pairs and task sets."""
