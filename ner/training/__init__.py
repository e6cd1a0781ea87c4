"""NER model training. Requires the `train` extra; tagging does not."""
