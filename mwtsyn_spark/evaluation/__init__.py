"""Rankings scored against a reference list."""
