"""Static rules for apps, tasks and splits. Nothing here runs the code that it reads."""
