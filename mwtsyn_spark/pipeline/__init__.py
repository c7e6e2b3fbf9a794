"""Stages, their stored tables, and the jobs that chain them."""
