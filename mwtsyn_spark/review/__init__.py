"""The page on which people review a run's pairs."""
