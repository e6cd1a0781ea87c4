"""Named entity recognition (NER): tagging, evaluation metrics and model training."""
