"""Looking at an app: its screens, its state, its helpers and a live phone."""
