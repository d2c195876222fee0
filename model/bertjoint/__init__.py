"""The reader: BERT-joint (Alberti, Lee and Collins 2019)."""
