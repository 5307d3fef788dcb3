"""One renderer for each output format. JSON is the result's own model."""
