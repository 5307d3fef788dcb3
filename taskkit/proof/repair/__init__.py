"""`fix`: an edit for each finding, kept only if a new proof bears it out."""
