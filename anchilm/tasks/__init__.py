"""The fairseq plugin's tasks."""
