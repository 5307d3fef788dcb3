"""`generate`: whole suites of proven tasks, made from what the apps were seen to do."""
