"""The question generator: a BERT pointer-generator network (Yin et al. 2021)."""
