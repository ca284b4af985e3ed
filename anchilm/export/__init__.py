"""Checkpoint to model folder, and a model folder's weights back again."""
