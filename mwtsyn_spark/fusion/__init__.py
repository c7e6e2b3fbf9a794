"""The default ranker: a shortlist from several views, evidence per pair, and a learned model."""
