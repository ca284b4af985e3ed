"""The fairseq plugin's criterion."""
