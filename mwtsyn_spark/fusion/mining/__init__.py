"""What `fusion` reads from the text itself, each in one Spark pass."""
