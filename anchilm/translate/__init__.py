"""Run a model folder, with no torch."""
