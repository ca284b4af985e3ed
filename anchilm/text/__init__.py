"""Pure functions on strings, shared by training and translation."""
