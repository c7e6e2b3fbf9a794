"""Files for people and for other programs, made from a finished run without Spark."""
