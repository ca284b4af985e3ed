"""The fairseq plugin's models."""
