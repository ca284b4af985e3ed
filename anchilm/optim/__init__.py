"""The fairseq plugin's optimiser and schedule."""
