"""Starting Spark and running kernels on it: the only place that uses private PySpark."""
