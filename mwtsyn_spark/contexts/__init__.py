"""Windowed co-occurrence and association weights."""
