"""The default method: align two acts with classifiers that are trained on gold matches."""
