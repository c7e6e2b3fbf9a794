"""The corpus's terms: counts, termhood, spellings and examples."""
