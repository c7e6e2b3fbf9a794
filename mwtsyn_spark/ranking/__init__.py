"""What all methods share: queries, nearest neighbours, and ranking in Spark tasks."""
