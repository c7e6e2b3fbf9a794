"""Word vectors, trained inside Spark tasks."""
