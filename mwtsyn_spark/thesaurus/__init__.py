"""What people do with a finished run. Nothing here starts Spark."""
