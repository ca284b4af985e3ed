"""The LLM route: extend a vocabulary, go on pre-training, fine-tune, and translate."""
