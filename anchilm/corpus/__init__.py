"""Read, clean, split and binarise parallel text."""
