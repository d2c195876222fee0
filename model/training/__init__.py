"""Data sets, one training loop, and a recipe for each network."""
