"""Text without Spark: the one normaliser behind corpus, queries, lists and lookup."""
